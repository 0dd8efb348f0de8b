/** Decides when the cache may have missed something, such as a deletion for good, and so needs a complete sweep. */
import { isWithin } from '../../../../shared/time-span.ts';
import { isNewGap, isNoGap, isSameGap, widestBetween, type CountGap } from '../../counts.ts';
import type { CacheView, SourceContext } from '../../provider.ts';
import { LISTED_A_DAY } from '../../sweep-plan.ts';
import { ALL_MAIL, cacheSize } from '../labels.ts';
import { conversationOf } from '../messages.ts';
import type { Audit, GmailCheckpoint, Mismatch, Move, SweepPlace } from './checkpoint.ts';
import { BINS, labelGap } from './label-counts.ts';
import { PAGE_SIZE, type DateWindow } from './windows.ts';

const MINUTE = 60_000;
/** The account is `syncing` while a sweep waits, so doubling stops here. */
const LONGEST_DOUBLED_WAIT = 6 * 60 * MINUTE;
/** In messages. Up to these sizes a complete sweep is cheap, and very cheap. */
const SMALL_MAILBOX = 6000;
const TINY_MAILBOX = 1000;
/** A count or a sync version that has moved by so much tells of a bulk change. */
export const BULK = 20;
/** Once so many spaced sweeps have found nothing, it is accepted that the sync version moves by itself. */
const SWEEPS_TO_ACCEPT_MOVES = 2;

const BY_WEIGHT: (Mismatch | null)[] = [null, 'possible', 'certain', 'bulk'];

export const withMismatch = (audit: Audit, mismatch: Mismatch): Audit =>
  BY_WEIGHT.indexOf(mismatch) > BY_WEIGHT.indexOf(audit.mismatch) ? { ...audit, mismatch } : audit;

/** Switching conversation view changes the id of every row, so all the cached ones must be listed again. */
export function withViewOf(audit: Audit, { threads: [row] }: DateWindow): Audit {
  if (!row) return audit;
  const conversationView = conversationOf(row.id) === row.id;
  const wasSwitched = audit.conversationView === !conversationView;
  return { ...(wasSwitched ? withMismatch(audit, 'bulk') : audit), conversationView };
}

/**
 * A message deleted from a longer thread changes no count, and the feed may not tell of it. It does move the sync
 * version, so a move that the feed has not explained is suspect. In a tiny mailbox any move is, while sweeps are free.
 */
export function afterMove(cache: CacheView, audit: Audit, move: Move): Audit {
  // Early in a backfill, the cache of any mailbox is tiny.
  const size = Math.max(cacheSize(cache), audit.totals[ALL_MAIL] ?? 0);
  const spaced = audit.emptySweeps.possible - sweepsWithoutWait('possible', size);
  const mismatch = {
    explained: size <= TINY_MAILBOX && spaced < 0 && 'possible',
    unexplained: spaced < SWEEPS_TO_ACCEPT_MOVES && 'possible',
    lost: 'possible',
    bulk: 'bulk',
  } as const satisfies Record<Move, Mismatch | false>;
  return { ...(mismatch[move] ? withMismatch(audit, mismatch[move]) : audit), hasChanged: true };
}

/** After a change, a routine sweep lists the whole mailbox if a daily one would, however often sweeps come. */
export const widensRoutineSweep = (cache: CacheView, { hasChanged }: Audit): boolean =>
  hasChanged && cacheSize(cache) <= LISTED_A_DAY;

/** Where a sweep costs more than a search: those of Trash, Spam and Drafts that have lost mail unseen since `before`. */
export function shrunkBins(cache: CacheView, audit: Audit, before: CountGap): string[] {
  const [size, gap] = [cacheSize(cache), labelGap(cache, audit)];
  if (size <= SMALL_MAILBOX || (size <= LISTED_A_DAY && widestBetween(gap, before) >= BULK)) return [];
  return BINS.filter((label) => (gap[label] ?? 0) < (before[label] ?? 0));
}

function mismatchOf(cache: CacheView, audit: Audit): Mismatch | null {
  const gap = labelGap(cache, audit);
  if (!isNewGap(gap, audit.acceptedGap)) return audit.mismatch;
  return withMismatch(audit, widestBetween(gap, audit.acceptedGap) >= BULK ? 'bulk' : 'certain').mismatch;
}

/** Whether the cache is known or likely to differ. Counts cannot agree while the mailbox is still being listed. */
export const differs = (
  cache: CacheView,
  { audit, backfill, sweep, hiddenLabels }: GmailCheckpoint,
): boolean =>
  (backfill ? audit.mismatch : mismatchOf(cache, audit)) !== null ||
  sweep?.isOwed === true ||
  hiddenLabels.length > 0;

/** How many sweeps in a row may find nothing before the next has to wait. */
function sweepsWithoutWait(mismatch: Mismatch, size: number): number {
  if (mismatch === 'bulk') return 3;
  if (size > SMALL_MAILBOX) return 0;
  if (mismatch === 'certain') return 3;
  return size > TINY_MAILBOX ? 1 : 20;
}

/**
 * Where complete sweeps have to wait, they are spaced so that they average one request a minute, and each that finds
 * nothing doubles the wait. `shareOfWait` shortens it for a person who has asked for sweeps more often than daily.
 */
export function needsCompleteSweep(context: SourceContext, audit: Audit, shareOfWait = 1): boolean {
  const { cache, now, notBefore } = context;
  const mismatch = mismatchOf(cache, audit);
  if (!mismatch) return false;
  const size = cacheSize(cache);
  const doublings = audit.emptySweeps[mismatch] - sweepsWithoutWait(mismatch, size);
  if (doublings < 0) return true;
  const spacing = (1 + size / PAGE_SIZE) * MINUTE;
  // Mail outside the sync window moves the counts, which does not make them less true.
  const doubles = mismatch === 'possible' || (mismatch === 'certain' && notBefore === null);
  const wait = Math.max(spacing, doubles ? Math.min(LONGEST_DOUBLED_WAIT, spacing * 2 ** doublings) : 0);
  return !isWithin(audit.listedAt, wait * shareOfWait, now());
}

/** Counts that agree are trusted again. */
export function afterPoll(cache: CacheView, audit: Audit): Audit {
  if (audit.conversationView === null || !isNoGap(labelGap(cache, audit))) return audit;
  return { ...audit, acceptedGap: {}, emptySweeps: { ...audit.emptySweeps, certain: 0 } };
}

/** A complete sweep counts as empty until it finds something. */
export function sweepStarted(cache: CacheView, audit: Audit): { audit: Audit; isOwed: boolean } {
  const mismatch = mismatchOf(cache, audit);
  const emptySweeps = { ...audit.emptySweeps };
  if (mismatch) emptySweeps[mismatch]++;
  return { audit: { ...audit, hasChanged: false, mismatch: null, emptySweeps }, isOwed: mismatch !== null };
}

export const sweepFound = (audit: Audit): Audit => ({
  ...audit,
  emptySweeps: { possible: 0, certain: 0, bulk: 0 },
});

/**
 * The gap that a complete sweep leaves is accepted if the mailbox has stood still since it was counted, or if the sweep
 * changed neither the cache nor the gap.
 */
export function sweepEnded(
  { cache, now }: SourceContext,
  { audit, version }: GmailCheckpoint,
  place: SweepPlace,
): Audit {
  const gap = labelGap(cache, audit);
  const outlasted =
    place.version === version || (place.gapAtStart !== null && isSameGap(place.gapAtStart, gap));
  return { ...audit, listedAt: now(), acceptedGap: outlasted ? gap : audit.acceptedGap };
}
