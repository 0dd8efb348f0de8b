import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { emptyCache, fillCache, remoteMessage } from '../../../test/cache.ts';
import { searcher } from '../../../test/search-rig.ts';
import { Evaluation } from '../../search/evaluate.ts';
import { AccountCache } from '../../store/account-cache.ts';
import { DEFAULT_SHAPE } from '../../text-index/shape.ts';

// Small enough for these mailboxes to lie in several segments and a tail.
Object.assign(DEFAULT_SHAPE, { tailDocuments: 5, floorBytes: 1, mergeFactor: 2, pageBytes: 100 });

// The plain scan shares no code with the search: it looks for substrings in the mail as it was made.

const word = fc.constantFrom('ant', 'antler', 'bee', 'beetle', 'cow', 'doe');
const words = (maxLength: number) =>
  fc.array(word, { minLength: 1, maxLength }).map((list) => list.join(' '));
const sender = fc.constantFrom('p@one.test', 'q@one.test', 'p@two.test');
const folder = fc.constantFrom('inbox', 'sent');
const mail = fc.record({
  id: fc.nat(30),
  subject: words(2),
  text: words(8),
  sender,
  folder: fc.oneof(folder, folder, fc.constant('trash')),
  unread: fc.boolean(),
  day: fc.integer({ min: 1, max: 9 }),
});
type Mail = typeof mail extends fc.Arbitrary<infer Value> ? Value : never;
type Test = [query: string, holds: (mail: Mail) => boolean];

const inText = (part: string) => (m: Mail) => ` ${m.subject} | ${m.text} `.includes(part);
const leaf = fc.oneof(
  word.map((w): Test => [w.toUpperCase(), inText(` ${w} `)]),
  words(3).map((w): Test => [`"${w}"`, inText(` ${w} `)]),
  words(2).map((w): Test => [`"${w.slice(0, -1)}*"`, inText(` ${w.slice(0, -1)}`)]),
  word.map((w): Test => [`subject:${w}`, (m) => m.subject.split(' ').includes(w)]),
  sender.map((s): Test => [`from:${s}`, (m) => m.sender === s]),
  fc.constant<Test>(['from:one.test', (m) => m.sender.endsWith('one.test')]),
  fc.constant<Test>(['is:unread', (m) => m.unread]),
  folder.map((f): Test => [`in:${f}`, (m) => m.folder === f]),
  fc.integer({ min: 1, max: 9 }).map((d): Test => [`after:2026/1/${d}`, (m) => m.day >= d]),
  fc.integer({ min: 1, max: 9 }).map((d): Test => [`before:2026/1/${d}`, (m) => m.day < d]),
);
const { test } = fc.letrec<{ test: Test }>((tie) => ({
  test: fc.oneof(
    { maxDepth: 3 },
    leaf,
    tie('test').map(([q, holds]): Test => [`-(${q})`, (m) => !holds(m)]),
    fc
      .tuple(tie('test'), tie('test'))
      .map(([a, b]): Test => [`(${a[0]} ${b[0]})`, (m) => a[1](m) && b[1](m)]),
    fc
      .tuple(tie('test'), tie('test'))
      .map(([a, b]): Test => [`${a[0]} OR ${b[0]}`, (m) => a[1](m) || b[1](m)]),
  ),
}));
const step = fc.record({
  put: fc.uniqueArray(mail, { selector: ({ id }) => id, maxLength: 8 }),
  removed: fc.array(fc.nat(30), { maxLength: 3 }),
  then: fc.constantFrom('nothing', 'nothing', 'nothing', 'idle', 'restart'),
  test,
  sort: fc.constantFrom('relevance', 'newest', 'oldest'),
});

const remote = (m: Mail, version: string) =>
  remoteMessage(String(m.id), {
    remoteThreadId: String(m.id % 11),
    version,
    contentVersion: version,
    subject: m.subject,
    text: m.text,
    from: { name: '', email: m.sender },
    to: [{ name: '', email: `${m.id}@id.test` }],
    folderIds: [m.folder],
    keywords: m.unread ? [] : ['$seen'],
    receivedAt: new Date(2026, 0, m.day).getTime(),
  });

it('finds what a plain scan finds, on random mailboxes, changes and queries', async () => {
  let matches = 0;
  const property = fc.asyncProperty(fc.array(step, { maxLength: 14, size: 'max' }), async (steps) => {
    let cache = await emptyCache();
    const model = new Map<number, Mail>();
    for (const [version, { put, removed, then, test, sort }] of steps.entries()) {
      await fillCache(cache, { removed: removed.map(String) });
      await fillCache(cache, { messages: put.map((m) => remote(m, String(version))) });
      for (const id of removed) model.delete(id);
      for (const m of put) model.set(m.id, m);
      if (then === 'idle') await cache.tidy(() => true);
      if (then === 'restart') cache = await cache.close().then(() => AccountCache.open(cache, 0));

      const [query, holds] = test;
      const expected = [...model.values()]
        .filter((m) => m.folder !== 'trash' && holds(m))
        .map(({ id }) => id);
      const threads = [...new Set(expected.map((id) => id % 11))];
      const { search, pages } = searcher([cache]);
      const ids = async (group: string) =>
        (await pages({ query, sort, group, limit: 5 })).map(({ to }) => parseInt(to[0]));
      expect((await ids('message')).sort()).toEqual(expected.sort());
      expect((await ids('thread')).map((id) => id % 11).sort()).toEqual(threads.sort());
      expect(await search({ query, limit: 0 })).toMatchObject({
        total: expected.length,
        total_threads: threads.length,
      });
      matches += expected.length;
    }
    await cache.close();
  });
  await fc.assert(property, { seed: 6, numRuns: 30 });
  expect(matches).toBeGreaterThan(500);
});

it('answers for the present when mail has changed while the search ran', async () => {
  const { run } = Evaluation.prototype;
  let secondRounds = 0;
  const property = fc.asyncProperty(step, step, fc.boolean(), async (first, second, lastFromMe) => {
    const cache = await emptyCache('p@one.test');
    const change = ({ put, removed }: typeof first, version: string) =>
      fillCache(cache, { messages: put.map((m) => remote(m, version)), removed: removed.map(String) });
    await change(first, '1');
    const { search } = searcher([cache]);
    const args = { query: `${first.test[0]} ${lastFromMe ? 'is:last_from_me' : ''}`, sort: 'newest' };
    const spy = vi.spyOn(Evaluation.prototype, 'run');
    // This would never end if the search held the account still.
    spy.mockImplementationOnce(async function (this: Evaluation, changed) {
      await Promise.all([run.call(this, changed), change(second, '2')]);
    });
    const during = await search(args);
    secondRounds += spy.mock.calls.filter(([changed]) => changed).length;
    spy.mockRestore();
    const facts = ({ total, results }: any) => [
      total,
      results.map(({ id, match_count }: any) => [id, match_count]),
    ];
    expect(facts(during)).toEqual(facts(await search(args)));
    await cache.close();
  });
  await fc.assert(property, { seed: 6, numRuns: 80 });
  expect(secondRounds).toBeGreaterThan(10);
});

it('stops between filters once the call is abandoned', async () => {
  const cache = await emptyCache();
  await fillCache(cache, { messages: [remoteMessage('1', { text: 'ant bee cow' })] });
  const call = new AbortController();
  const lookups = vi.spyOn(cache.indexes.contentIndex, 'search');
  lookups.mockImplementationOnce(async () => call.abort(new Error('Cancelled')));
  await expect(searcher([cache], [], call.signal).search('ant OR bee OR cow')).rejects.toThrow('Cancelled');
  expect(lookups).toHaveBeenCalledTimes(1);
});

it("does not take an address that only looks like the person's for theirs", async () => {
  const cache = await emptyCache('jose@example.com');
  const from = (email: string) => remoteMessage(email, { from: { name: '', email } });
  await fillCache(cache, { messages: [from('JOSE@example.com'), from('josé@example.com')] });
  for (const query of ['from:me', 'is:last_from_me'])
    expect((await searcher([cache]).search(query)).results).toMatchObject([{ from: 'JOSE@example.com' }]);
});
