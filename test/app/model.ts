import { expect, onTestFinished, vi } from 'vitest';
import { Flag } from '../../extension/search/source.ts';
import { Batch } from '../../extension/store/batch.ts';
import { isMarker } from '../../extension/store/records.ts';
import { healthOf } from '../../extension/sync/health.ts';
import { hash53 } from '../../shared/ids.ts';
import { Mailbox, type FaultType } from '../webmail/index.ts';
import { HOUR, MINUTE, NOW, Rig, type Kind } from './rig.ts';

const FAULTS: FaultType[] = [
  'throttle',
  'server-error',
  'network-error',
  'cut-off',
  'expired-token',
  'dead-sync-state',
  'short-page',
  'empty-page',
  'missed-changes',
  'failed-id',
  'unknown-shape',
];

function randomSource(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b9);
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 8) / 2 ** 24) * limit);
  };
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)]! };
}

/** What the cache holds, in the terms of `Mailbox.expected`. */
async function cached(rig: Rig) {
  const { cache } = rig.account;
  const keys = cache.columns.keysWhere(() => true);
  const [rows, contents] = await Promise.all([cache.rows(keys), cache.contents(keys)]);
  const paths = new Map(
    cache.state.folders.map(({ id, path, role }) => [
      id,
      cache.provider === 'gmail' && role === 'archive' ? [] : [role ?? path],
    ]),
  );
  return rows.map((row, index) => {
    if (!row || isMarker(row)) throw new Error('A row is missing.');
    const { key } = row;
    return {
      id: row.remoteId,
      folders: cache.columns
        .folderIdsOf(key)
        .flatMap((id) => paths.get(id) ?? id)
        .sort(),
      unread: !cache.columns.has(key, Flag.seen),
      starred: cache.columns.has(key, Flag.flagged),
      body: contents[index]?.parts.map((part) => part.text).join(''),
    };
  });
}

export async function expectCacheToEqual(rig: Rig, mailbox: Mailbox) {
  const { folders, messages } = mailbox.expected(rig.account.cache.provider);
  const nameOf = new Map(
    folders.map(({ id, name, role }) => [id, role === 'spam' ? 'junk' : (role ?? name)]),
  );
  const expected = messages.map(({ key, id, folderIds, unread, starred }) => ({
    id,
    folders: folderIds.map((folder) => nameOf.get(folder)).sort(),
    unread,
    starred,
    body: rig.account.cache.state.policy.mode === 'full' ? mailbox.get(key)!.text : undefined,
  }));
  const byId = (a: { id: string }, b: { id: string }) => (a.id < b.id ? -1 : 1);
  expect((await cached(rig)).sort(byId)).toEqual(expected.sort(byId));
  // Whatever can be read can be found.
  expect((await rig.call('search_emails', { query: 'in:anywhere topic', limit: 0 })).total).toBe(
    expected.length,
  );
  const withBodies = expected.filter(({ body }) => body).length;
  expect((await rig.call('search_emails', { query: 'in:anywhere words', limit: 0 })).total).toBe(withBodies);
}

/** Collects the ids that a commit takes out of the cache while the mailbox still has them. */
function watchRemovals(rig: Rig, mailbox: Mailbox) {
  const wrong: string[] = [];
  const { provider } = rig.account.cache;
  const { remove } = Batch.prototype;
  const spy = vi.spyOn(Batch.prototype, 'remove').mockImplementation(function (this: Batch, key) {
    const { idHash } = rig.account.cache.columns;
    wrong.push(
      ...mailbox
        .expected(provider)
        .messages.map(({ id }) => id)
        .filter((id) => hash53(id) === idHash[key]),
    );
    remove.call(this, key);
  });
  onTestFinished(() => spy.mockRestore());
  return wrong;
}

/** Random changes to a mailbox among random faults and stops. Once it settles, the cache must equal the mailbox. */
export async function runModel(kind: Kind, seed: number) {
  const { below, pick } = randomSource(seed);
  const mailbox = new Mailbox();
  const rig = new Rig();
  const folders = ['Inbox', 'Inbox', 'Sent', 'Spam', 'Trash', 'Work', 'Home/Bills'];
  let serial = 0;
  const arrive = (date: number) => {
    const parent = below(3) === 0 ? pick(mailbox.messages) : undefined;
    const labels = [pick(folders), ...(below(2) ? ['Unread'] : [])];
    mailbox.addParsed({
      subject: parent ? parent.subject : `Topic ${serial}`,
      messageId: `<${serial}@x>`,
      inReplyTo: parent?.messageId,
      text: `Words ${serial++}`,
      date,
      labels,
    });
  };
  const onSome = (change: (message: Mailbox['messages'][number]) => void) => () => {
    if (mailbox.messages.length) change(pick(mailbox.messages));
  };
  const events = [
    () => arrive(rig.clock.now()),
    () => arrive(NOW - below(400) * HOUR),
    onSome((message) => mailbox.move(message, pick(folders))),
    onSome((message) => mailbox.setFlags(message, { unread: !message.unread })),
    onSome((message) => mailbox.setFlags(message, { starred: !message.starred })),
    onSome((message) => mailbox.remove(message)),
    () =>
      rig.webmail.faults.add(pick(FAULTS), {
        times: 1 + below(3),
        after: below(3),
        retryAfter: below(2) ? 2.5 : undefined,
      }),
    () => rig.webmail.faults.add(pick(FAULTS)),
  ];

  // One mailbox in eight spans several pages. Many messages share a date.
  for (let count = below(8) ? below(30) : 230; count > 0; count--) arrive(NOW - below(400) * HOUR);
  for (const folder of folders) mailbox.createFolder(folder);
  const account = rig.signIn(kind, mailbox);
  if ('conversationView' in account) account.conversationView = below(5) > 0;
  if (kind !== 'gmail' && below(4) === 0) rig.webmail.faults.add('refuse-sync', { times: Infinity });
  await rig.start();
  await rig.add(mailbox.address, { mode: below(4) ? 'full' : 'metadata' });

  const wronglyRemoved = watchRemovals(rig, mailbox);
  // Changes also fall between the requests of one step.
  rig.webmail.onRequest = () => void (below(6) === 0 && pick(events)());
  for (let round = 0; round < 12; round++) {
    for (let count = below(5); count > 0; count--) pick(events)();
    if (below(10) === 0) account.expireToken();
    if (below(12) === 0) mailbox.renameFolder(folders[5]!, (folders[5] = `Work ${round}`));
    await rig.pass(pick([500, 3000, 20_000, 2 * MINUTE]));
    if (below(6) === 0) await rig.start();
  }

  rig.webmail.onRequest = undefined;
  rig.webmail.faults.clear();
  // Settled: a sweep has run from start to end since the last change. It is asked for sooner than the daily one.
  await rig.app.commands.setPace(rig.account.cache.provider, { sweepMinutes: 2 });
  for (let sweeps = 0; sweeps < 2; sweeps++) {
    const since = rig.clock.now();
    await rig.until(
      () =>
        (rig.account.cache.state.sync.lastSweepAt ?? 0) > since &&
        healthOf(rig.account.sync).state === 'current',
    );
  }
  await expectCacheToEqual(rig, mailbox);
  expect(wronglyRemoved).toEqual([]);
  expect(mailbox.sent).toEqual([]);
  rig.stop();
}
