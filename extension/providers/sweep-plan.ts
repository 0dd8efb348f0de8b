/**
 * How far a sweep goes. A routine one lists the newest mail, and then a slice of the older mail that begins where
 * the last slice ended, so its cost does not grow with the mailbox. A `Place` is the provider's own position in a
 * listing of the whole mailbox, newest first.
 */
import { z } from 'zod';
import type { SweepScope } from './provider.ts';

const DAY = 86_400_000;
/** In messages listed. Sweeps that come more often than daily share these out. */
const RECENT_A_DAY = 2000;
const OLDER_A_DAY = 20_000;
export const LISTED_A_DAY = RECENT_A_DAY + OLDER_A_DAY;
const SMALLEST_PART = 400;

const allowance = z.object({ recent: z.number(), older: z.number() });

export interface SweepProgress<Place> {
  /** Where the sweep under way goes on. */
  sweep: Place | null;
  /** How many more messages it may list. Null if it is a complete one. */
  sweepAllowance: z.output<typeof allowance> | null;
  /** Where the next slice of older mail begins. Null is right after the recent mail. */
  nextSlice: Place | null;
}

/** The fields of a checkpoint's schema that hold a `SweepProgress`. */
export const sweepFields = <Place>(
  place: z.ZodType<Place>,
): { [Field in keyof SweepProgress<Place>]: z.ZodType<SweepProgress<Place>[Field]> } => ({
  sweep: place.nullable().default(null),
  sweepAllowance: allowance.nullable().default(null),
  nextSlice: place.nullable().default(null),
});

export const shareOfDay = (ms: number): number => Math.min(1, ms / DAY);

function allowanceFor(scope: SweepScope): SweepProgress<unknown>['sweepAllowance'] {
  if (scope === 'complete') return null;
  const part = (daily: number): number =>
    Math.max(SMALLEST_PART, Math.round(daily * shareOfDay(scope.msSinceLast)));
  return { recent: part(RECENT_A_DAY), older: part(OLDER_A_DAY) };
}

/**
 * The progress after a page of `listed` messages, which leads to `next`, or to null at the end of the mailbox.
 * The sweep is over when its `sweep` is null.
 */
export function afterSweepPage<Place>(
  before: SweepProgress<Place>,
  scope: SweepScope,
  listed: number,
  next: Place | null,
): SweepProgress<Place> {
  const left = before.sweep === null ? allowanceFor(scope) : before.sweepAllowance;
  const { nextSlice } = before;
  if (next === null) return { sweep: null, sweepAllowance: null, nextSlice: null };
  if (left === null) return { sweep: next, sweepAllowance: null, nextSlice };
  if (left.recent > 0) {
    const recent = left.recent - listed;
    return { sweep: recent > 0 ? next : (nextSlice ?? next), sweepAllowance: { ...left, recent }, nextSlice };
  }
  const older = left.older - listed;
  return older > 0
    ? { sweep: next, sweepAllowance: { ...left, older }, nextSlice }
    : { sweep: null, sweepAllowance: null, nextSlice: next };
}
