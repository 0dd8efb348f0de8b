import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { TimeSlice } from '../../../shared/time-slice.ts';
import { emptyCache, fillCache, remoteMessage } from '../../../test/cache.ts';
import { searcher } from '../../../test/search-rig.ts';
import type { AccountCache } from '../../store/account-cache.ts';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const STARTS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).slice(0, 280);
let cache: AccountCache;

beforeAll(async () => {
  cache = await emptyCache();
  const messages = STARTS.map((start) => remoteMessage(start, { text: `the ${start}xrechnung` }));
  await fillCache(cache, { messages: messages.slice(0, 140) });
  await cache.tidy(() => true);
  await fillCache(cache, { messages: messages.slice(140) });
});
afterEach(() => vi.restoreAllMocks());

/** Each step uses up its slice, so that turns can be counted in place of time. */
const slowDown = () => vi.spyOn(TimeSlice.prototype, 'isOver', 'get').mockReturnValue(true);

it.each([
  ['prefixes', { query: STARTS.map((start) => `${start}*`).join(' OR ') }],
  ['compounds', { about: 'rechnung' }],
])('makes few look-ups in a turn for many %s, and none once cancelled', async (_, args) => {
  slowDown();
  const call = new AbortController();
  const lookups = vi.spyOn(cache.indexes.contentIndex, 'search');
  const search = searcher([cache], [], call.signal).search(args);
  let most = 0;
  for (let before = 0; before < 30; before = lookups.mock.calls.length) {
    await new Promise(setImmediate);
    most = Math.max(most, lookups.mock.calls.length - before);
  }
  const made = lookups.mock.calls.length;
  call.abort(new Error('Cancelled'));
  await expect(search).rejects.toThrow('Cancelled');
  expect((await searcher([cache]).searchHeaders('ab')).total).toBe(1);
  expect(most).toBeLessThan(10);
  expect(lookups).toHaveBeenCalledTimes(made);
});

it('stops within a phrase that ends in a short prefix', async () => {
  slowDown();
  const call = new AbortController();
  const index = cache.indexes.contentIndex;
  const search = index.search.bind(index);
  const found = vi.fn();
  vi.spyOn(index, 'search').mockImplementation((lookup) => {
    queueMicrotask(() => call.abort(new Error('Cancelled')));
    return search({ ...lookup, collector: { add: found } });
  });
  await expect(searcher([cache], [], call.signal).search('"the a*"')).rejects.toThrow('Cancelled');
  expect(found).not.toHaveBeenCalled();
});

it('stops while it cuts snippets', async () => {
  slowDown();
  const call = new AbortController();
  const contents = cache.contents.bind(cache);
  vi.spyOn(cache, 'contents').mockImplementation((keys) => {
    call.abort(new Error('Cancelled'));
    return contents(keys);
  });
  await expect(searcher([cache], [], call.signal).search('the')).rejects.toThrow('Cancelled');
});
