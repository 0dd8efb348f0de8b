/**
 * A poll reads the change feed and, if the mailbox's version moved, lists windows: the newest ones for as long as
 * their rows changed, then those at dates where the cache may be wrong. Its last step compares counts,
 * with all of that committed.
 */
import type { RemoteMessage } from '../../../mail/model.ts';
import { messagesOf } from '../messages.ts';
import type { Visit } from '../transport/visit.ts';
import {
  afterChange,
  afterPoll,
  labelGap,
  needsCompleteSweep,
  shrunkBins,
  withTotals,
  withViewOf,
} from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type GmailCheckpoint, type PollRun } from './checkpoint.ts';
import { compare, foldersFor, windowAt, type Difference } from './compare.ts';
import { interpret, readFeed } from './feed.ts';
import { gapsIn, listWindow, nextWithin, type DateWindow } from './windows.ts';

/** What one poll spends on checking dates. The rest is left to a sweep. */
const MAX_CHECKED_WINDOWS = 20;
const MAX_DATES = 1000;

const outside = (window: DateWindow, dates: number[]): number[] =>
  dates.filter((date) => date <= window.after || date >= window.before);

function withDates(checkpoint: GmailCheckpoint, run: PollRun, dates: number[]): GmailCheckpoint {
  const sorted = [...new Set(dates)].sort((a, b) => b - a);
  const datesToCheck = run.windowsLeft > 0 ? sorted.slice(0, MAX_DATES) : [];
  const mismatch = datesToCheck.length < sorted.length ? 'certain' : checkpoint.audit.mismatch;
  return { ...checkpoint, poll: { ...run, datesToCheck }, audit: { ...checkpoint.audit, mismatch } };
}

function afterWindow(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  run: PollRun,
  window: DateWindow,
): GmailCheckpoint {
  const lastRowChanged = (window.threads.at(-1)?.version ?? 0) > run.since;
  const cursor = lastRowChanged ? nextWithin(window, visit.context.notBefore) : null;
  return withDates(checkpoint, { ...run, cursor }, outside(window, run.datesToCheck));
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
    const audit = withTotals(checkpoint.audit, { ...checkpoint.audit.totals, ...feed.totals });
    return finish(visit, { ...checkpoint, audit });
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
  const counted = withTotals(withViewOf(checkpoint.audit, window), feed?.totals ?? window.totals);
  const allListed = nextWithin(window, context.notBefore) === null;
  const audit = version === since || allListed ? counted : afterChange(context.cache, counted, explained);
  const run: PollRun = {
    since,
    cursor: null,
    datesToCheck: hinted.datesToCheck,
    windowsLeft: MAX_CHECKED_WINDOWS,
    gapBefore: labelGap(context.cache, checkpoint.audit),
  };
  return {
    folders,
    messages,
    removed: difference.removed,
    ...(gapsIn(window) > checkpoint.skipped && { unreadable: gapsIn(window) }),
    checkpoint: afterWindow(visit, { ...checkpoint, version, audit }, run, window),
    done: false,
  };
}

async function checkDate(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  run: PollRun,
  date: number,
): Promise<GmailStep> {
  const window = await windowAt(visit, date);
  // Nothing older is left, or the page came empty by a fault. A sweep can tell which.
  if (!window)
    return { checkpoint: withDates(checkpoint, { ...run, windowsLeft: 0 }, run.datesToCheck), done: false };
  const rest = { ...run, windowsLeft: run.windowsLeft - 1 };
  return {
    ...(await compare(visit, window)),
    checkpoint: withDates(checkpoint, rest, outside(window, run.datesToCheck)),
    done: false,
  };
}

/** Looks for mail that was deleted for good at the dates of the mail in its bin, which spares a sweep. */
async function checkBins(visit: Visit, checkpoint: GmailCheckpoint, run: PollRun): Promise<GmailStep> {
  const { cache } = visit.context;
  const bins =
    run.gapBefore && !checkpoint.backfill ? shrunkBins(cache, checkpoint.audit, run.gapBefore) : [];
  const cached = await Promise.all(bins.map((label) => cache.inFolder(label, MAX_DATES)));
  const dates = cached.flat().map(({ receivedAt }) => receivedAt);
  if (dates.length === 0) return finish(visit, checkpoint);
  return { checkpoint: withDates(checkpoint, { ...run, gapBefore: null }, dates), done: false };
}

function finish({ context }: Visit, checkpoint: GmailCheckpoint): GmailStep {
  // Counts cannot agree while the mailbox is still being listed.
  if (checkpoint.backfill || checkpoint.sweep)
    return { checkpoint: { ...checkpoint, poll: null }, done: true };
  const audit = afterPoll(context.cache, checkpoint.audit);
  const sweepSoon = needsCompleteSweep(context, audit);
  return { checkpoint: { ...checkpoint, poll: null, audit }, sweepSoon, done: true };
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
  const [date] = run.datesToCheck;
  return date === undefined ? checkBins(visit, checkpoint, run) : checkDate(visit, checkpoint, run, date);
}
