import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hash53 } from '../../shared/ids.ts';
import { emptyCache, fillCache, FOLDERS, remoteMessage } from '../../test/cache.ts';
import { cacheView } from '../sync/cache-view.ts';
import { AccountCache } from './account-cache.ts';
import { headerView } from './open-views.ts';

const mail = fc.record({
  id: fc.nat(25),
  thread: fc.nat(8),
  folderIds: fc.subarray(
    FOLDERS.map(({ id }) => id),
    { maxLength: 2 },
  ),
  unread: fc.boolean(),
  time: fc.integer({ min: -3, max: 40 }).map((day) => day * 86_400_000),
  rfcId: fc.nat(12),
  sender: fc.nat(3),
});
type Mail = typeof mail extends fc.Arbitrary<infer Value> ? Value : never;
const step = fc.record({
  put: fc.uniqueArray(mail, { selector: ({ id }) => id, maxLength: 6 }),
  removed: fc.array(fc.nat(25), { maxLength: 3 }),
  /** Keys that were used up meanwhile, so that the mail lies in several chunks and zones. */
  skipped: fc.constantFrom(0, 0, 700, 4000),
  then: fc.constantFrom('nothing', 'nothing', 'nothing', 'release', 'fold', 'restart'),
});

const remote = (m: Mail, version: string) =>
  remoteMessage(String(m.id), {
    remoteThreadId: String(m.thread),
    version,
    folderIds: m.folderIds,
    keywords: m.unread ? [] : ['$seen'],
    receivedAt: m.time,
    rfcMessageId: `<${m.rfcId}>`,
    from: { name: '', email: `${m.sender}@x.test` },
  });
const countsOf = (some: Mail[]) => ({
  total: some.length,
  unread: some.filter(({ unread }) => unread).length,
  threads: new Set(some.map(({ thread }) => thread)).size,
});

async function expectToAgree(cache: AccountCache, all: Mail[]) {
  const view = cacheView(cache);
  const { columns } = cache;
  const keyOf = ({ id }: Mail) => columns.keyOf(hash53(String(id)))!;
  const expectMail = async (found: Promise<{ remoteId: string }[]>, expected: Mail[]) =>
    expect((await found).map(({ remoteId }) => Number(remoteId))).toEqual(expected.map(({ id }) => id));
  const newestFirst = all.toSorted((a, b) => b.time - a.time || keyOf(b) - keyOf(a));
  for (const { id } of FOLDERS) {
    const inFolder = newestFirst.filter(({ folderIds }) => folderIds.includes(id));
    expect(view.countIn(id)).toEqual(countsOf(inFolder));
    await expectMail(view.inFolder(id, 2), inFolder.slice(0, 2));
  }
  expect(view.countOutsideSpamAndTrash()).toEqual(
    countsOf(all.filter(({ folderIds }) => !folderIds.some((id) => id === 'junk' || id === 'trash'))),
  );
  await expectMail(
    view.between(0, 2e9),
    newestFirst.filter(({ time }) => time > 0 && time < 2e9),
  );
  for (let thread = 0; thread <= 8; thread++)
    await expectMail(
      view.inThreads([String(thread)]),
      newestFirst.filter((m) => m.thread === thread).reverse(),
    );
  await columns.load('rfcHash');
  for (let rfcId = 0; rfcId <= 12; rfcId++) {
    const keys = all.filter((m) => m.rfcId === rfcId).map(keyOf);
    expect(columns.keyOfRfcId(hash53(`<${rfcId}>`)) ?? Infinity).toBe(Math.min(...keys));
  }
  const senders = all
    .filter(({ folderIds }) => folderIds.includes('sent'))
    .map(({ sender }) => `${sender}@x.test`);
  expect(new Set(await headerView(cache).ownAddresses())).toEqual(new Set([cache.address, ...senders]));
  expect(cache.tally).toMatchObject({
    known: all.length,
    visible: all.length,
    pending: all.length,
    hidden: 0,
  });
}

it('keeps counts and look-ups equal to a recount, through commits, folds of the journal and restarts', async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 12, size: 'max' }), async (steps) => {
    let cache = await emptyCache();
    const model = new Map<number, Mail>();
    for (const [version, { put, removed, skipped, then }] of steps.entries()) {
      await cache.write((writer) => {
        const batch = writer.newBatch();
        batch.state.count += skipped;
        // A purge folds the journal.
        batch.state.purgeDue = then === 'fold';
        if (skipped > 0) batch.setFolders(batch.newKey(), ['inbox']);
        return writer.commit(batch);
      });
      await fillCache(cache, { removed: removed.map(String) });
      await fillCache(cache, { messages: put.map((m) => remote(m, String(version))) });
      for (const id of removed) model.delete(id);
      for (const m of put) model.set(m.id, m);
      if (then === 'release') for (let i = 0; i < 2; i++) cache.columns.releaseUnused();
      if (then === 'restart') cache = await cache.close().then(() => AccountCache.open(cache, 0));
      await expectToAgree(cache, [...model.values()]);
    }
    await cache.close();
  });
  await fc.assert(property, { seed: 10, numRuns: 40 });
});
