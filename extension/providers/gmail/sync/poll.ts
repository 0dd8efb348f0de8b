/**
 * A poll reads the change feed and, if the mailbox's version moved, lists windows: the newest ones for as long as
 * their rows changed, then those at doubted dates. Its last step compares counts, with all of that committed.
 */
import type { RemoteMessage } from '../../../mail/model.ts';
import { messagesOf } from '../messages.ts';
import type { Visit } from '../transport/visit.ts';
import { afterChange, compareCounts, doubtsInBins, wantsSweep, withTotals } from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type GmailCheckpoint, type PollRun } from './checkpoint.ts';
import { compare, foldersFor, windowAt, type Difference } from './compare.ts';
import { interpret, readFeed } from './feed.ts';
import { gapsIn, listWindow, nextWithin, type DateWindow } from './windows.ts';

/** What one poll spends on doubts. The rest is left to a sweep. */
const MAX_DOUBT_WINDOWS = 20;
const MAX_DOUBTS = 1000;

const runFrom = (since: number): PollRun => ({
  since,
  cursor: null,
  doubts: [],
  windowsLeft: MAX_DOUBT_WINDOWS,
});

const outside = (window: DateWindow, dates: number[]): number[] =>
  dates.filter((date) => date <= window.after || date >= window.before);

function withDoubts(checkpoint: GmailCheckpoint, run: PollRun, dates: number[]): GmailCheckpoint {
  const doubts = [...new Set(dates)].sort((a, b) => b - a);
  const kept = run.windowsLeft > 0 ? doubts.slice(0, MAX_DOUBTS) : [];
  const differs = checkpoint.audit.differs || kept.length < doubts.length;
  return { ...checkpoint, poll: { ...run, doubts: kept }, audit: { ...checkpoint.audit, differs } };
}

function afterWindow(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  run: PollRun,
  window: DateWindow,
): GmailCheckpoint {
  const lastRowChanged = (window.threads.at(-1)?.version ?? 0) > run.since;
  const cursor = lastRowChanged ? nextWithin(window, visit.context.notBefore) : null;
  return withDoubts(checkpoint, { ...run, cursor }, outside(window, run.doubts));
}

/** The list was read after the feed, so it wins; but where both agree, the feed has the fuller headers. */
function merge(fromFeed: RemoteMessage[], listed: RemoteMessage[], difference: Difference): RemoteMessage[] {
  const rows = new Map(listed.map((message) => [message.remoteId, message]));
  const merged = new Map(difference.messages.map((message) => [message.remoteId, message]));
  for (const message of fromFeed) {
    const row = rows.get(message.remoteId) ?? message;
    // The feed is not known to list attachments.
    const headers = { ...message.headers, hasAttachment: row.headers.hasAttachment };
    if (row.version === message.version) merged.set(message.remoteId, { ...message, headers });
  }
  for (const remoteId of difference.removed) merged.delete(remoteId);
  return [...merged.values()];
}

async function start(visit: Visit, stored: GmailCheckpoint, since: number): Promise<GmailStep> {
  const { context } = visit;
  const { feed, checkpoint } = await readFeed(visit, stored, since);
  if (feed?.syncVersion === since && feed.changes.length === 0) {
    const { audit } = checkpoint;
    const totalsAreNew = audit.due && feed.totals !== null;
    return finish(
      visit,
      totalsAreNew ? { ...checkpoint, audit: withTotals(audit, feed.totals) } : checkpoint,
      null,
    );
  }

  const window = await listWindow(visit, NEWEST);
  const difference = await compare(visit, window);
  const hinted = await interpret(context.cache, feed?.changes ?? []);
  const listed = messagesOf(window.threads);
  const messages = merge(hinted.messages, listed, difference);
  const folders = foldersFor(context, window, [...messages, ...listed]);

  const version = feed?.syncVersion ?? window.syncVersion;
  const labelDeleted = context.cache
    .folders()
    .some(({ id }) => !folders.some((folder) => folder.id === id) && context.cache.countIn(id).total > 0);
  const explained =
    feed !== null && !feed.partial && feed.changes.length + feed.labels.length > 0 && !labelDeleted;
  const counted = withTotals(checkpoint.audit, feed?.totals ?? window.totals);
  const allListed = nextWithin(window, context.notBefore) === null;
  const audit = version === since || allListed ? counted : afterChange(context, counted, explained);
  const run = { ...runFrom(since), doubts: hinted.doubts };
  return {
    folders,
    messages,
    removed: difference.removed,
    ...(gapsIn(window) > checkpoint.skipped && { unreadable: gapsIn(window) }),
    checkpoint: afterWindow(visit, { ...checkpoint, version, audit }, run, window),
    done: false,
  };
}

async function settleDoubt(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  run: PollRun,
  date: number,
): Promise<GmailStep> {
  const window = await windowAt(visit, date);
  // Nothing older is left, or the page came empty by a fault. A sweep can tell which.
  if (!window)
    return { checkpoint: withDoubts(checkpoint, { ...run, windowsLeft: 0 }, run.doubts), done: false };
  const rest = { ...run, windowsLeft: run.windowsLeft - 1 };
  return {
    ...(await compare(visit, window)),
    checkpoint: withDoubts(checkpoint, rest, outside(window, run.doubts)),
    done: false,
  };
}

async function finish(visit: Visit, checkpoint: GmailCheckpoint, run: PollRun | null): Promise<GmailStep> {
  const { context } = visit;
  // Counts cannot agree while the mailbox is still being listed.
  if (checkpoint.backfill || checkpoint.sweep)
    return { checkpoint: { ...checkpoint, poll: null }, done: true };
  const version = checkpoint.version ?? 0;
  const bins = await doubtsInBins(context, checkpoint.audit);
  if (bins.doubts.length > 0) {
    const doubting = withDoubts({ ...checkpoint, audit: bins.audit }, run ?? runFrom(version), bins.doubts);
    return { checkpoint: doubting, done: false };
  }
  const audit = await compareCounts(context, bins.audit, version);
  return {
    checkpoint: { ...checkpoint, poll: null, audit },
    sweepSoon: wantsSweep(context, audit),
    done: true,
  };
}

export async function poll(visit: Visit, checkpoint: GmailCheckpoint): Promise<GmailStep> {
  const { poll: run, version } = checkpoint;
  // Nothing has been listed yet, so nothing has changed.
  if (version === null) return { checkpoint, done: true };
  if (!run) return start(visit, checkpoint, version);
  if (run.cursor) {
    const window = await listWindow(visit, run.cursor);
    return {
      ...(await compare(visit, window)),
      checkpoint: afterWindow(visit, checkpoint, run, window),
      done: false,
    };
  }
  const [date] = run.doubts;
  return date === undefined ? finish(visit, checkpoint, run) : settleDoubt(visit, checkpoint, run, date);
}
