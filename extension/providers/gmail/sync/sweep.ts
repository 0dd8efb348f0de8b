import type { Visit } from '../transport/visit.ts';
import { afterFinding, sweepEnded, sweepStarted } from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type Checkpoint } from './checkpoint.ts';
import { compare } from './compare.ts';
import { gapsIn, listWindow, nextWithin } from './windows.ts';

export async function sweep(visit: Visit, checkpoint: Checkpoint): Promise<GmailStep> {
  const { context } = visit;
  const window = await listWindow(visit, checkpoint.sweep?.cursor ?? NEWEST);
  const difference = await compare(visit, window);
  const cursor = nextWithin(window, context.notBefore);
  const skipped = (checkpoint.sweep?.skipped ?? 0) + gapsIn(window);
  const running = checkpoint.sweep ? checkpoint.audit : sweepStarted(checkpoint.audit, context.now());
  const audit = afterFinding(running, difference);
  if (cursor)
    return { ...difference, checkpoint: { ...checkpoint, audit, sweep: { cursor, skipped } }, done: false };
  return {
    ...difference,
    checkpoint: { ...checkpoint, audit: sweepEnded(audit, context.now()), sweep: null, skipped },
    unreadable: skipped,
    done: true,
  };
}
