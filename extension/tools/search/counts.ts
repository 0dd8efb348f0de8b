import { TimeSlice } from '../../../shared/time-slice.ts';
import type { SearchArgs } from '../../../shared/tools/index.ts';
import type { SearchCount, SearchCounts } from '../../../shared/tools/results.ts';
import { oneLine } from '../../mail/address.ts';
import type { Address, Headers } from '../../mail/model.ts';
import { Flag } from '../../store/flags.ts';
import type { HeaderView } from '../../store/views.ts';
import { addressTerm, Field, listTerm } from '../../text-index/documents.ts';
import { KeySet } from '../../text-index/key-set.ts';
import { folderPaths, formatTime } from '../format.ts';

const MAX_COUNTS = 50;

interface Matched {
  view: HeaderView;
  keys: Uint32Array;
}

/** Messages that are counted together, and the newest of them. */
interface Bucket {
  count: number;
  unread: number;
  view: HeaderView;
  key: number;
  time: number;
}

class Buckets<Id> extends Map<Id, Bucket> {
  add(id: Id, view: HeaderView, key: number): void {
    const time = view.columns.receivedAt[key] ?? 0;
    let bucket = this.get(id);
    if (!bucket) this.set(id, (bucket = { count: 0, unread: 0, view, key, time }));
    else if (time > bucket.time) [bucket.view, bucket.key, bucket.time] = [view, key, time];
    bucket.count++;
    if (!view.columns.has(key, Flag.seen)) bucket.unread++;
  }
}

export async function countsBy(
  by: NonNullable<SearchArgs['count_by']>,
  matched: Matched[],
  signal: AbortSignal,
): Promise<SearchCounts> {
  if (by === 'folder' || by === 'month') return countPlaces(by, matched);
  if (by === 'recipient') {
    const fields = [Field.toAddress, Field.ccAddress, Field.bccAddress];
    return named(await termBuckets(addressTerm(''), fields, matched, signal), (term, { to, cc, bcc }) =>
      person([to, cc, bcc].flat().find((each) => each && addressTerm(each.email) === term)),
    );
  }
  if (by === 'list')
    return named(await termBuckets(listTerm(''), [Field.list], matched, signal), (_, { listId }) => ({
      key: listId ?? null,
    }));
  const buckets = new Buckets<number>();
  for (const { view, keys } of matched) {
    const hashes = await view.columns.load(by === 'sender' ? 'senderHash' : 'domainHash');
    for (const key of keys) buckets.add(hashes[key] ?? 0, view, key);
  }
  return named(buckets, (hash, { from }) => {
    if (by === 'sender') return person(from);
    return {
      key: from && hash !== 0 ? from.email.toLowerCase().slice(from.email.lastIndexOf('@') + 1) : null,
    };
  });
}

const person = (address: Address | null | undefined): Pick<SearchCount, 'key' | 'name'> => ({
  key: address?.email.toLowerCase() || null,
  name: oneLine(address?.name ?? '') || null,
});

function countPlaces(by: 'folder' | 'month', matched: Matched[]): SearchCounts {
  const totals = new Map<string, SearchCount>();
  for (const { view, keys } of matched) {
    const { folderSet, receivedAt } = view.columns;
    const monthOf = monthFinder();
    const buckets = new Buckets<number>();
    for (const key of keys)
      buckets.add(by === 'folder' ? (folderSet[key] ?? 0) : monthOf(receivedAt[key] ?? 0), view, key);
    for (const { key, time, count, unread } of buckets.values()) {
      for (const name of by === 'folder' ? folderPaths(view, key) : [formatTime(time).slice(0, 7)]) {
        const sum = totals.get(name) ?? { count: 0, unread: 0 };
        totals.set(name, { key: name, count: sum.count + count, unread: sum.unread + unread });
      }
    }
  }
  return largest([...totals.values()], totals.size);
}

/** No column holds recipients or lists, but the index has a term for each whole one. They all begin with `start`. */
async function termBuckets(
  start: string,
  fields: Field[],
  matched: Matched[],
  signal: AbortSignal,
): Promise<Buckets<string>> {
  const buckets = new Buckets<string>();
  const pattern = { terms: [start], prefix: true, fields };
  for (const { view, keys } of matched) {
    // Someone who is in both To and Cc counts once.
    const lastTerms = new Map<number, string>();
    const add = (key: number, _field: number, _count: number, term: string): void => {
      if (lastTerms.get(key) !== term) buckets.add(term, view, key);
      lastTerms.set(key, term);
    };
    const slice = new TimeSlice(signal);
    await view.headerIndex.search({ pattern, within: KeySet.of(keys), collector: { add }, slice });
  }
  return buckets;
}

/** Hashes and terms cannot be shown, so a row is read for each of the largest buckets. */
async function named<Id extends number | string>(
  buckets: Buckets<Id>,
  describe: (id: Id, headers: Headers) => Pick<SearchCount, 'key' | 'name'>,
): Promise<SearchCounts> {
  const shown = [...buckets]
    .sort(([a, first], [b, second]) => second.count - first.count || (a < b ? -1 : 1))
    .slice(0, MAX_COUNTS);
  const counts = shown.map(async ([id, { view, key, count, unread }]) => ({
    ...describe(id, (await view.header(key)).headers),
    count,
    unread,
  }));
  return largest(await Promise.all(counts), buckets.size);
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
