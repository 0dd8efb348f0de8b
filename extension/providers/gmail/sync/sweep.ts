import type { SweepScope } from '../../provider.ts';
import { afterSweepPage, shareOfDay } from '../../sweep-plan.ts';
import type { Visit } from '../transport/visit.ts';
import {
  differs,
  needsCompleteSweep,
  sweepEnded,
  sweepFound,
  sweepStarted,
  widensRoutineSweep,
  withViewOf,
} from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type GmailCheckpoint, type SweepPlace } from './checkpoint.ts';
import { compare } from './compare.ts';
import { afterNaming, listHiddenLabel } from './hidden-labels.ts';
import { labelGap, withBinned } from './label-counts.ts';
import { gapsIn, listWindow, nextWithin } from './windows.ts';

/** Compares the counts at the end of a complete sweep. All that it found must be in the cache. */
async function close({ context }: Visit, listed: GmailCheckpoint, place: SweepPlace): Promise<GmailStep> {
  const counted = { ...listed, sweep: null, audit: await withBinned(context.cache, listed.audit) };
  const checkpoint = { ...counted, audit: sweepEnded(context, counted, place) };
  return { checkpoint, unreadable: place.skipped, differs: differs(context.cache, checkpoint), done: true };
}

async function nextPage(visit: Visit, checkpoint: GmailCheckpoint, scope: SweepScope): Promise<GmailStep> {
  const { context } = visit;
  const before = checkpoint.sweep;
  if (before?.cursor === null) return close(visit, checkpoint, before);
  const isComplete = before
    ? checkpoint.sweepAllowance === null
    : scope === 'complete' ||
      widensRoutineSweep(context.cache, checkpoint.audit) ||
      needsCompleteSweep(context, checkpoint.audit, shareOfDay(scope.msSinceLast));
  const window = await listWindow(visit, before?.cursor ?? NEWEST);
  const difference = await compare(visit, window);
  const hasRemoved = difference.removed.length > 0;
  const hasChanged = hasRemoved || difference.messages.length > 0;

  const seen = { audit: withViewOf(checkpoint.audit, window), isOwed: before?.isOwed ?? false };
  const started = isComplete && !before ? sweepStarted(context.cache, seen.audit) : seen;
  // The next poll would have found the changes in the newest window.
  const audit = hasRemoved || (hasChanged && before) ? sweepFound(started.audit) : started.audit;
  const gapAtStart = before ? before.gapAtStart : labelGap(context.cache, checkpoint.audit);
  const place: SweepPlace = {
    cursor: nextWithin(window, context.notBefore),
    skipped: (before?.skipped ?? 0) + gapsIn(window),
    gapAtStart: hasChanged ? null : gapAtStart,
    version: !before || before.version === window.syncVersion ? window.syncVersion : null,
    isOwed: started.isOwed,
  };
  const { cursor, skipped } = place;
  const listed = window.threads.reduce((sum, { messages }) => sum + messages.length, 0);
  const progress = afterSweepPage(checkpoint, isComplete ? 'complete' : scope, listed, cursor && place);
  const after = { ...checkpoint, ...progress, audit, ...(!cursor && { skipped }) };
  if (isComplete && !cursor) {
    if (!hasChanged) return { ...difference, ...(await close(visit, after, place)) };
    return { ...difference, checkpoint: { ...after, sweep: place }, done: false };
  }
  return {
    ...difference,
    checkpoint: after,
    ...(!cursor && { unreadable: skipped }),
    ...((place.isOwed || audit.mismatch) && { differs: true }),
    done: progress.sweep === null,
  };
}

export async function sweep(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  scope: SweepScope,
): Promise<GmailStep> {
  const taking = checkpoint.hiddenLabels.length > 0 ? listHiddenLabel : nextPage;
  return afterNaming(visit.context, await taking(visit, checkpoint, scope));
}
