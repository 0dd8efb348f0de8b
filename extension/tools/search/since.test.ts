import { expect, it, vi } from 'vitest';
import { emptyCache, fillCache, remoteMessage } from '../../../test/cache.ts';
import { searcher } from '../../../test/search-rig.ts';
import { AccountCache } from '../../store/account-cache.ts';

const subjects = ({ results }: any) => results.map(({ subject }: any) => subject).sort();

it('keeps the mail that was stored later, whatever its date, also after a restart', async () => {
  let cache = await emptyCache();
  await fillCache(cache, { messages: [remoteMessage('first', { text: 'a' })] });
  const { as_of: since } = await searcher([cache]).search({ limit: 0 });
  const changed = remoteMessage('first', { text: 'a', keywords: [], version: '2', folderIds: ['sent'] });
  await fillCache(cache, { messages: [remoteMessage('old', { receivedAt: 1000, text: 'a' }), changed] });
  cache = await cache.close().then(() => AccountCache.open(cache, 0));
  const { search, searchHeaders } = searcher([cache]);
  const later = await search({ since, query: 'a' });
  expect([subjects(later), subjects(await searchHeaders({ since }))]).toEqual([['old'], ['old']]);
  expect((await search({ since: later.as_of, query: 'a' })).total).toBe(0);
});

it('gives a message whose body has come since to a search that reads bodies, and to no other', async () => {
  const cache = await emptyCache();
  const { search } = searcher([cache]);
  await fillCache(cache, { messages: [remoteMessage('slow')] });
  const { as_of: since, total } = await search('needle');
  await fillCache(cache, { messages: [remoteMessage('slow', { text: 'needle' })] });
  expect([total, (await search({ since, query: 'needle' })).total, (await search({ since })).total]).toEqual([
    0, 1, 0,
  ]);
});

it('gives a message whose headers have been completed since to a search that rests on them', async () => {
  const cache = await emptyCache();
  const { searchHeaders } = searcher([cache]);
  await fillCache(cache, { messages: [remoteMessage('slow', { headersComplete: false, to: null })] });
  const { as_of: since } = await searchHeaders();
  await fillCache(cache, {
    messages: [remoteMessage('slow', { text: '', list: { listId: 'news.example.org' } })],
  });
  const totals = [];
  for (const query of ['to:me', 'list:news', 'is:bulk', 'from:ada', ''])
    totals.push((await searchHeaders({ since, query })).total);
  expect(totals).toEqual([1, 1, 1, 0, 0]);
});

it("gives the first page's as_of on later pages, which may have passed new mail by", async () => {
  const cache = await emptyCache();
  const { search } = searcher([cache]);
  await fillCache(cache, { messages: [remoteMessage('a'), remoteMessage('b')] });
  const { next_cursor: cursor } = await search({ limit: 1 });
  await fillCache(cache, { messages: [remoteMessage('new', { receivedAt: Date.UTC(2026, 5) })] });
  const { as_of: since } = await search({ limit: 1, cursor });
  expect(subjects(await search({ since }))).toEqual(['new']);
});

it('keeps all the mail of an account that the as_of does not cover, or that was added anew, and says so', async () => {
  const filled = async (address: string) => {
    const cache = await emptyCache(address);
    await fillCache(cache, { messages: [remoteMessage(address)] });
    return cache;
  };
  const [one, two] = [await filled('one@example.com'), await filled('two@example.com')];
  const { as_of: since } = await searcher([one]).search();
  const both = await searcher([one, two]).search({ since });
  expect([subjects(both), both.warnings]).toEqual([
    ['two@example.com'],
    [expect.stringMatching(/^two@.*not cover/)],
  ]);
  await one.close();
  vi.spyOn(Date, 'now').mockReturnValueOnce(5);
  expect((await searcher([await filled('one@example.com')]).search({ since })).total).toBe(1);
});

it('refuses a date, and names the argument for one', async () => {
  await expect(searcher([await emptyCache()]).search({ since: '2026-12-01' })).rejects.toMatchObject({
    code: 'invalid_input',
    hint: expect.stringContaining('use after'),
  });
});
