/**
 * A poll reads the change feed and, if the mailbox's version moved, lists windows: the newest, those of hidden labels
 * that have grown, the next ones for as long as their rows changed, then those at dates where the cache may be wrong.
 * Its last step compares counts, with all of that committed.
 */
import type { RemoteMessage } from '../../../mail/model.ts';
import { withNames } from '../labels.ts';
import { messagesOf } from '../messages.ts';
import type { Visit } from '../transport/visit.ts';
import {
  afterMove,
  afterPoll,
  BULK,
  differs,
  needsCompleteSweep,
  shrunkBins,
  withMismatch,
  withViewOf,
} from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type Audit, type GmailCheckpoint, type Move, type PollRun } from './checkpoint.ts';
import { compare, foldersFor, windowAt, type Difference } from './compare.ts';
import { interpret, readFeed, type Feed } from './feed.ts';
import { afterNaming, listHiddenLabel, withGrownLabels } from './hidden-labels.ts';
import { labelGap, withBinned, withTotals } from './label-counts.ts';
import { gapsIn, listWindow, nextWithin, type DateWindow } from './windows.ts';

/** What one poll spends on checking dates. The rest is left to a sweep. */
const MAX_CHECKED_WINDOWS = 20;
const MAX_DATES = 1000;
/** So many pages leave a `refresh` time to answer. A sweep, or the next poll, goes on from there. */
const MAX_HIDDEN_PAGES = 6;

const outside = (window: DateWindow, dates: number[]): number[] =>
  dates.filter((date) => date <= window.after || date >= window.before);

function withDates(checkpoint: GmailCheckpoint, run: PollRun, dates: number[]): GmailCheckpoint {
  const sorted = [...new Set(dates)].sort((a, b) => b - a);
  const datesToCheck = run.windowsLeft > 0 ? sorted.slice(0, MAX_DATES) : [];
  const audit =
    datesToCheck.length < sorted.length ? withMismatch(checkpoint.audit, 'certain') : checkpoint.audit;
  return { ...checkpoint, poll: { ...run, datesToCheck }, audit };
}

/** The sweep that follows a bulk change sees to the cached mail, so only new mail then leads on. */
async function leadsOn(visit: Visit, run: PollRun, { threads }: DateWindow): Promise<boolean> {
  const last = threads.at(-1);
  if (!last || (last.version ?? 0) <= run.since) return false;
  if (run.move !== 'bulk') return true;
  const ids = threads.flatMap(({ messages }) => messages.map(({ id }) => id));
  return (await visit.context.cache.lookup(ids)).includes(undefined);
}

async function afterWindow(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  run: PollRun,
  window: DateWindow,
): Promise<GmailCheckpoint> {
  const cursor = (await leadsOn(visit, run, window)) ? nextWithin(window, visit.context.notBefore) : null;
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

function moveOf(feed: Feed | null, distance: number, { emptySweeps }: Audit): Move {
  if (feed?.partial) return 'bulk';
  if (feed && feed.changes.length + feed.labels.length > 0) return 'explained';
  // How far one change moves the version is unknown, so a sweep that finds nothing ends this guess.
  if (distance >= BULK && emptySweeps.bulk === 0) return 'bulk';
  return feed ? 'unexplained' : 'lost';
}

const newRun = (since: number): PollRun => ({
  since,
  cursor: null,
  datesToCheck: [],
  windowsLeft: MAX_CHECKED_WINDOWS,
  gapBefore: null,
  move: null,
  hiddenPagesLeft: null,
});

async function start(visit: Visit, stored: GmailCheckpoint, since: number): Promise<GmailStep> {
  const { context } = visit;
  const { feed, checkpoint } = await readFeed(visit, stored, since);
  if (feed?.syncVersion === since && feed.changes.length + feed.labels.length === 0) {
    const audit = withTotals(checkpoint.audit, { ...checkpoint.audit.totals, ...feed.totals });
    if (checkpoint.hiddenLabels.length === 0) return finish(visit, { ...checkpoint, audit });
    return { checkpoint: { ...checkpoint, audit, poll: newRun(since) }, done: false };
  }

  const window = await listWindow(visit, NEWEST);
  const difference = await compare(visit, window);
  const hinted = await interpret(context.cache, feed?.changes ?? []);
  const listed = messagesOf(window.threads);
  const messages = merge(hinted.messages, listed, difference);
  const labels = window.labels ?? (feed?.labels.length ? withNames(context.cache, feed.labels) : null);
  const folders = foldersFor(context, { ...window, labels }, [...messages, ...listed]);

  const version = feed?.syncVersion ?? window.syncVersion;
  const labelDeleted = context.cache
    .folders()
    .some(({ id }) => !folders.some((folder) => folder.id === id) && context.cache.countIn(id).total > 0);
  const audit = withTotals(withViewOf(checkpoint.audit, window), feed?.totals ?? window.totals);
  const allListed = nextWithin(window, context.notBefore) === null;
  const move = labelDeleted ? 'bulk' : moveOf(feed, version - since, audit);
  const isUncounted = checkpoint.backfill !== null && Object.keys(checkpoint.audit.totals).length === 0;
  const run: PollRun = {
    ...newRun(since),
    datesToCheck: hinted.datesToCheck,
    gapBefore: isUncounted ? null : labelGap(context.cache, checkpoint.audit),
    move: version === since || allListed ? null : move,
  };
  return {
    folders,
    messages,
    removed: difference.removed,
    ...(gapsIn(window) > checkpoint.skipped && { unreadable: gapsIn(window) }),
    checkpoint: await afterWindow(visit, { ...checkpoint, version, audit }, run, window),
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

async function finish({ context }: Visit, polled: GmailCheckpoint): Promise<GmailStep> {
  const { cache } = context;
  const move = polled.poll?.move;
  let checkpoint = {
    ...polled,
    poll: null,
    audit: move ? afterMove(cache, polled.audit, move) : polled.audit,
  };
  // Counts cannot agree while the mailbox is still being listed.
  if (checkpoint.backfill) return { checkpoint, differs: differs(cache, checkpoint), done: true };
  checkpoint.audit = afterPoll(cache, await withBinned(cache, checkpoint.audit));
  const isListingAll = checkpoint.sweep !== null && checkpoint.sweepAllowance === null;
  const sweepSoon = !isListingAll && needsCompleteSweep(context, checkpoint.audit);
  // A routine sweep gives way.
  if (sweepSoon) checkpoint = { ...checkpoint, sweep: null, sweepAllowance: null };
  return { checkpoint, sweepSoon, differs: differs(cache, checkpoint), done: true };
}

async function goOn(visit: Visit, stored: GmailCheckpoint, run: PollRun): Promise<GmailStep> {
  const { gapBefore, move, hiddenPagesLeft } = run;
  const checkpoint =
    gapBefore && hiddenPagesLeft === null ? withGrownLabels(visit.context, stored, gapBefore, move) : stored;
  const pagesLeft = hiddenPagesLeft ?? MAX_HIDDEN_PAGES;
  if (checkpoint.hiddenLabels.length > 0 && pagesLeft > 0)
    return listHiddenLabel(visit, { ...checkpoint, poll: { ...run, hiddenPagesLeft: pagesLeft - 1 } });
  if (run.cursor) {
    const window = await listWindow(visit, run.cursor);
    return {
      ...(await compare(visit, window)),
      checkpoint: await afterWindow(visit, checkpoint, run, window),
      done: false,
    };
  }
  const [date] = run.datesToCheck;
  return date === undefined ? checkBins(visit, checkpoint, run) : checkDate(visit, checkpoint, run, date);
}

export async function poll(visit: Visit, stored: GmailCheckpoint): Promise<GmailStep> {
  // Nothing has been listed yet, so nothing has changed.
  if (stored.version === null) return { checkpoint: stored, done: true };
  const step = await (stored.poll ? goOn(visit, stored, stored.poll) : start(visit, stored, stored.version));
  const { poll: run, hiddenLabels } = step.checkpoint;
  if (!run) return step;
  // The feed is not known to tell of a deletion, so one that the poll has found explains the move.
  if (run.move === 'unexplained' && step.removed?.length) run.move = 'explained';
  const isBehind = run.cursor !== null || run.datesToCheck.length + hiddenLabels.length > 0;
  const isSuspect = run.move !== null && run.move !== 'explained';
  return afterNaming(visit.context, { ...step, ...((isBehind || isSuspect) && { differs: true }) });
}
