import type { ColumnsView } from '../store/views.ts';
import { borrow, giveBack } from '../text-index/scratch.ts';
import type { Matches } from './account-matches.ts';
import { withRecency } from './ranking.ts';

/** A row's place in the order: the higher comes first. No part of it changes as other mail arrives. */
export interface Place {
  rank: number;
  time: number;
  idHash: number;
  tag: string;
}

export interface Hit extends Place {
  key: number;
  /** Matching messages in its thread. */
  matchCount: number;
}

export interface Ordering {
  sort: 'relevance' | 'newest' | 'oldest';
  group: 'thread' | 'message';
  /** Relevance favours mail that is recent at this time. Null for a description, which is as often of old mail. */
  now: number | null;
  /** The last row of the page before. */
  after: Place | null;
  /** How many rows are wanted. */
  count: number;
}

export function comparePlaces(a: Place, b: Place): number {
  return (
    b.rank - a.rank || b.time - a.time || b.idHash - a.idHash || (a.tag < b.tag ? -1 : Number(a.tag > b.tag))
  );
}

/**
 * One account's first rows, and its number of matching threads. Keys from `firstLateKey` came after the first
 * page. They never take over as their thread's row, or the thread would move and be repeated or skipped.
 */
export function firstHits(
  { columns, tag }: { columns: ColumnsView; tag: string },
  matches: Matches,
  ordering: Ordering,
  firstLateKey: number,
): { hits: Hit[]; threads: number } {
  const { thread, receivedAt, idHash } = columns;
  const { keys } = matches;
  const ranks = ranksOf(columns, matches, ordering);
  /** By thread: its number of matches, and the place in `keys` of its best. */
  const matchCounts = new Uint32Array(borrow(columns.threadCount * 4));
  const best = new Uint32Array(borrow(columns.threadCount * 4));
  let threads = 0;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] ?? 0;
    const number = thread[key] ?? 0;
    const seen = matchCounts[number] ?? 0;
    matchCounts[number] = seen + 1;
    if (seen === 0) {
      threads++;
      best[number] = i;
    } else if (key < firstLateKey) {
      const rival = best[number] ?? 0;
      const rivalKey = keys[rival] ?? 0;
      const lead =
        (ranks[i] ?? 0) - (ranks[rival] ?? 0) ||
        (receivedAt[key] ?? 0) - (receivedAt[rivalKey] ?? 0) ||
        (idHash[key] ?? 0) - (idHash[rivalKey] ?? 0);
      if (lead > 0) best[number] = i;
    }
  }

  const { after, count, group } = ordering;
  const ceiling = after?.rank ?? Infinity;
  let floor = -Infinity;
  let hits: Hit[] = [];
  const trim = (): Hit[] => hits.sort(comparePlaces).slice(0, count);
  // Keys follow dates more or less, one way or the other. The sooner the best are met, the fewer are kept.
  const backwards = (ranks[keys.length >> 2] ?? 0) < (ranks[(keys.length * 3) >> 2] ?? 0);
  for (let step = 0; step < keys.length; step++) {
    const i = backwards ? keys.length - 1 - step : step;
    const rank = ranks[i] ?? 0;
    if (rank < floor || rank > ceiling) continue;
    const key = keys[i] ?? 0;
    const number = thread[key] ?? 0;
    if (group === 'thread' && best[number] !== i) continue;
    const hit = {
      rank,
      time: receivedAt[key] ?? 0,
      idHash: idHash[key] ?? 0,
      tag,
      key,
      matchCount: matchCounts[number] ?? 0,
    };
    if (after && comparePlaces(hit, after) <= 0) continue;
    if (hits.push(hit) < count * 2) continue;
    hits = trim();
    floor = hits.at(-1)?.rank ?? floor;
  }
  giveBack(ranks, matchCounts, best);
  return { hits: trim(), threads };
}

function ranksOf(
  { receivedAt }: ColumnsView,
  { keys, scores }: Matches,
  { sort, now }: Ordering,
): Float64Array<ArrayBuffer> {
  const ranks = new Float64Array(borrow(keys.length * 8));
  const direction = sort === 'oldest' ? -1 : 1;
  const scored = sort === 'relevance' && scores.length > 0;
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] ?? 0;
    const time = receivedAt[key] ?? 0;
    if (scored) ranks[i] = now === null ? (scores[key] ?? 0) : withRecency(scores[key] ?? 0, now - time);
    else ranks[i] = direction * time;
  }
  return ranks;
}
