/** Decides when the cache may have missed something, such as a deletion for good, and so needs a complete sweep. */
import { gapBetween, isNewGap, isNoGap, isSameGap, type CountGap } from '../../counts.ts';
import type { CacheView, SourceContext } from '../../provider.ts';
import { LISTED_A_DAY } from '../../sweep-plan.ts';
import { ALL_MAIL, cacheSize, DRAFTS, INBOX, SENT, SPAM, TRASH } from '../labels.ts';
import { conversationOf } from '../messages.ts';
import type { LabelTotals } from '../replies/records.ts';
import type { Audit, Mismatch } from './checkpoint.ts';
import { PAGE_SIZE, type DateWindow } from './windows.ts';

const MINUTE = 60_000;
const LONGEST_WAIT = 30 * 24 * 60 * MINUTE;
/** In messages. Up to these sizes a complete sweep is cheap, and very cheap. */
const SMALL_MAILBOX = 6000;
const TINY_MAILBOX = 1000;

/** Gmail deletes for good only from these. */
const BINS = [TRASH, SPAM, DRAFTS];
const COUNTED = [ALL_MAIL, INBOX, SENT, ...BINS];

export function withTotals(audit: Audit, totals: LabelTotals | null): Audit {
  const counted = Object.entries(totals ?? {}).filter(([id]) => COUNTED.includes(id));
  return { ...audit, totals: Object.fromEntries(counted) };
}

/** Switching conversation view changes the id of every row, so all the cached ones must be listed again. */
export function withViewOf(audit: Audit, { threads: [row] }: DateWindow): Audit {
  if (!row) return audit;
  const conversationView = conversationOf(row.id) === row.id;
  const wasSwitched = audit.conversationView === !conversationView;
  return { ...audit, conversationView, mismatch: wasSwitched ? 'certain' : audit.mismatch };
}

/**
 * A message deleted from a longer thread changes no count, and the feed may not tell of it. It does move the sync
 * version, so a move that the feed has not `explained` is suspect. In a tiny mailbox every move is.
 */
export function afterChange(cache: CacheView, audit: Audit, explained: boolean): Audit {
  // Early in a backfill, the cache of any mailbox is tiny.
  const size = Math.max(cacheSize(cache), audit.totals[ALL_MAIL] ?? 0);
  const isSuspect = !explained || size <= TINY_MAILBOX;
  return { ...audit, hasChanged: true, mismatch: audit.mismatch ?? (isSuspect ? 'possible' : null) };
}

/** After a change, a routine sweep lists the whole mailbox if a daily one would, however often sweeps come. */
export const widensRoutineSweep = (cache: CacheView, { hasChanged }: Audit): boolean =>
  hasChanged && cacheSize(cache) <= LISTED_A_DAY;

const sizeOf = (gap: CountGap): number =>
  Object.values(gap).reduce<number>((sum, difference = 0) => sum + Math.abs(difference), 0);

/** Gmail counts conversations. Where conversation view is off it may count messages, so the closer reading is taken. */
export function labelGap(cache: CacheView, { totals, conversationView }: Audit): CountGap {
  if (conversationView === null) return {};
  const gapIn = (unit: 'threads' | 'total'): CountGap =>
    gapBetween(
      totals,
      (label) => (label === ALL_MAIL ? cache.countOutsideSpamAndTrash() : cache.countIn(label))[unit],
    );
  const ofThreads = gapIn('threads');
  if (conversationView) return ofThreads;
  const ofMessages = gapIn('total');
  return sizeOf(ofMessages) < sizeOf(ofThreads) ? ofMessages : ofThreads;
}

/** Where a sweep is costly: those of Trash, Spam and Drafts that have lost mail unseen since the gap was `before`. */
export function shrunkBins(cache: CacheView, audit: Audit, before: CountGap): string[] {
  if (cacheSize(cache) <= SMALL_MAILBOX) return [];
  const gap = labelGap(cache, audit);
  return BINS.filter((label) => (gap[label] ?? 0) < (before[label] ?? 0));
}

const mismatchOf = (audit: Audit, gap: CountGap): Mismatch | null =>
  isNewGap(gap, audit.acceptedGap) ? 'certain' : audit.mismatch;

/** How many sweeps in a row may find nothing before the next has to wait. */
function sweepsWithoutWait(mismatch: Mismatch, size: number): number {
  if (size > SMALL_MAILBOX) return 0;
  if (mismatch === 'certain') return 3;
  return size > TINY_MAILBOX ? 1 : 20;
}

/**
 * Where complete sweeps have to wait, they are spaced so that they average one request a minute, and each that finds
 * nothing doubles the wait. `shareOfWait` shortens it for a person who has asked for sweeps more often than daily.
 */
export function needsCompleteSweep({ cache, now }: SourceContext, audit: Audit, shareOfWait = 1): boolean {
  const mismatch = mismatchOf(audit, labelGap(cache, audit));
  if (!mismatch) return false;
  const size = cacheSize(cache);
  const doublings = audit.emptySweeps[mismatch] - sweepsWithoutWait(mismatch, size);
  const wait = Math.min(LONGEST_WAIT, (1 + size / PAGE_SIZE) * MINUTE * 2 ** doublings);
  return doublings < 0 || now() >= audit.listedAt + wait * shareOfWait;
}

/** Counts that agree are trusted again. */
export function afterPoll(cache: CacheView, audit: Audit): Audit {
  if (audit.conversationView === null || !isNoGap(labelGap(cache, audit))) return audit;
  return { ...audit, acceptedGap: {}, emptySweeps: { ...audit.emptySweeps, certain: 0 } };
}

/** A complete sweep counts as empty until it finds something. */
export function sweepStarted(audit: Audit, gap: CountGap): Audit {
  const mismatch = mismatchOf(audit, gap);
  const emptySweeps = { ...audit.emptySweeps };
  if (mismatch) emptySweeps[mismatch]++;
  return { ...audit, hasChanged: false, mismatch: null, emptySweeps };
}

export const sweepFound = (audit: Audit): Audit => ({ ...audit, emptySweeps: { certain: 0, possible: 0 } });

/** A gap that is the same after a complete sweep as before it is accepted. */
export function sweepEnded({ cache, now }: SourceContext, audit: Audit, gapAtStart: CountGap | null): Audit {
  const outlasted = gapAtStart !== null && isSameGap(gapAtStart, labelGap(cache, audit));
  return { ...audit, listedAt: now(), acceptedGap: outlasted ? gapAtStart : audit.acceptedGap };
}
