import type { SearchArgs } from '../../../shared/tools/index.ts';
import type { SearchCount, SearchCounts } from '../../../shared/tools/results.ts';
import type { HeaderView } from '../../store/views.ts';
import { folderPaths, formatTime } from '../format.ts';

const MAX_COUNTS = 50;

interface Matched {
  view: HeaderView;
  keys: Uint32Array;
}

/** Messages with an equal number, and one of them. */
interface Bucket {
  view: HeaderView;
  key: number;
  count: number;
}

export async function countsBy(
  by: NonNullable<SearchArgs['count_by']>,
  matched: Matched[],
): Promise<SearchCounts> {
  if (by === 'sender' || by === 'domain') return countSenders(by, matched);
  const totals = new Map<string, number>();
  for (const { view, keys } of matched) {
    const { folderSet, receivedAt } = view.columns;
    const monthOf = monthFinder();
    const numberOf = (key: number): number =>
      by === 'folder' ? (folderSet[key] ?? 0) : monthOf(receivedAt[key] ?? 0);
    for (const { key, count } of fillBuckets(new Map(), { view, keys }, numberOf).values()) {
      const names = by === 'folder' ? folderPaths(view, key) : [formatTime(receivedAt[key] ?? 0).slice(0, 7)];
      for (const name of names) totals.set(name, (totals.get(name) ?? 0) + count);
    }
  }
  return largest(
    Array.from(totals, ([key, count]) => ({ key, count })),
    totals.size,
  );
}

/** The columns hold only hashes, so a row is read for each count that is shown. */
async function countSenders(by: 'sender' | 'domain', matched: Matched[]): Promise<SearchCounts> {
  const buckets = new Map<number, Bucket>();
  for (const one of matched) {
    const hashes = await one.view.columns.load(by === 'sender' ? 'senderHash' : 'domainHash');
    fillBuckets(buckets, one, (key) => hashes[key] ?? 0);
  }
  const shown = [...buckets]
    .sort(([a, first], [b, second]) => second.count - first.count || a - b)
    .slice(0, MAX_COUNTS);
  const named = await Promise.all(
    matched.map(async ({ view }) => {
      const own = shown.filter(([, bucket]) => bucket.view === view);
      const rows = await view.headers(own.map(([, { key }]) => key));
      return own.map(([hash, { count }], i) => {
        const address = rows[i]?.headers.from?.email.toLowerCase() ?? '';
        return {
          key: hash === 0 ? null : address.slice(by === 'domain' ? address.lastIndexOf('@') + 1 : 0),
          count,
        };
      });
    }),
  );
  return largest(named.flat(), buckets.size);
}

function fillBuckets(
  buckets: Map<number, Bucket>,
  { view, keys }: Matched,
  numberOf: (key: number) => number,
): Map<number, Bucket> {
  for (const key of keys) {
    const number = numberOf(key);
    const bucket = buckets.get(number);
    if (bucket) bucket.count++;
    else buckets.set(number, { view, key, count: 1 });
  }
  return buckets;
}

/** Gives the start of a time's month. Neighbouring keys mostly share one, so the last is tried first. */
function monthFinder(): (time: number) => number {
  let [start, end] = [0, 0];
  return (time) => {
    if (time >= start && time < end) return start;
    const date = new Date(time);
    end = new Date(date.getFullYear(), date.getMonth() + 1).getTime();
    return (start = new Date(date.getFullYear(), date.getMonth()).getTime());
  };
}

function largest(all: SearchCount[], distinct: number): SearchCounts {
  const counts = all
    .sort((a, b) => b.count - a.count || ((a.key ?? '') < (b.key ?? '') ? -1 : 1))
    .slice(0, MAX_COUNTS);
  return { counts, counts_omitted: distinct - counts.length };
}
