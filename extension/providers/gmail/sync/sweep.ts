import type { SweepScope } from '../../provider.ts';
import { afterSweepPage, shareOfDay } from '../../sweep-plan.ts';
import type { Visit } from '../transport/visit.ts';
import {
  labelGap,
  needsCompleteSweep,
  sweepEnded,
  sweepFound,
  sweepStarted,
  widensRoutineSweep,
  withViewOf,
} from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type GmailCheckpoint } from './checkpoint.ts';
import { compare } from './compare.ts';
import { gapsIn, listWindow, nextWithin } from './windows.ts';

export async function sweep(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  scope: SweepScope,
): Promise<GmailStep> {
  const { context } = visit;
  const isFirst = checkpoint.sweep === null;
  const isComplete = isFirst
    ? scope === 'complete' ||
      widensRoutineSweep(context.cache, checkpoint.audit) ||
      needsCompleteSweep(context, checkpoint.audit, shareOfDay(scope.msSinceLast))
    : checkpoint.sweepAllowance === null;
  const place = checkpoint.sweep ?? {
    cursor: NEWEST,
    skipped: 0,
    gapAtStart: labelGap(context.cache, checkpoint.audit),
  };
  const window = await listWindow(visit, place.cursor);
  const difference = await compare(visit, window);
  const cursor = nextWithin(window, context.notBefore);
  const skipped = place.skipped + gapsIn(window);
  const listed = window.threads.reduce((sum, { messages }) => sum + messages.length, 0);
  const progress = afterSweepPage(
    checkpoint,
    isComplete ? 'complete' : scope,
    listed,
    cursor && { ...place, cursor, skipped },
  );

  const hasRemoved = difference.removed.length > 0;
  const hasChanged = difference.messages.length > 0;
  let audit = withViewOf(checkpoint.audit, window);
  if (isComplete && isFirst) audit = sweepStarted(audit, place.gapAtStart);
  // The next poll would have found the changes in the newest window.
  if (hasRemoved || (hasChanged && !isFirst)) audit = sweepFound(audit);
  // The cache's counts do not yet include this step's changes.
  if (isComplete && !cursor)
    audit = sweepEnded(context, audit, hasRemoved || hasChanged ? null : place.gapAtStart);
  return {
    ...difference,
    checkpoint: { ...checkpoint, ...progress, audit, ...(!cursor && { skipped }) },
    ...(!cursor && { unreadable: skipped }),
    done: progress.sweep === null,
  };
}
