import { expect } from 'vitest';
import { Mailbox, type FaultType } from '../webmail/index.ts';
import { expectCacheToEqual, idsIn, listAll } from './compare.ts';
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

/**
 * Returns a check that fails for mail that has left the cache since the last check while the mailbox still has it.
 * Mail cannot come back without a request, so a check before each request and each change misses no removal.
 */
function watchRemovals(rig: Rig, mailbox: Mailbox) {
  const wrong: string[] = [];
  let before: string[] = [];
  const check = async () => {
    const kept = idsIn(mailbox, rig.status.provider);
    const now = new Set((await listAll(rig)).map(({ id }) => id));
    wrong.push(...before.filter((id) => !now.has(id) && kept.has(id)));
    before = [...now];
  };
  return { wrong, check };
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

  const removals = watchRemovals(rig, mailbox);
  // Changes also fall between the requests of one step.
  rig.webmail.onRequest = async () => {
    await removals.check();
    if (below(6) === 0) pick(events)();
  };
  for (let round = 0; round < 12; round++) {
    for (let count = below(5); count > 0; count--) pick(events)();
    if (below(10) === 0) account.expireToken();
    if (below(12) === 0) mailbox.renameFolder(folders[5]!, (folders[5] = `Work ${round}`));
    await rig.pass(pick([500, 3000, 20_000, 2 * MINUTE]));
    await rig.finish(removals.check());
    if (below(6) === 0) await rig.start();
  }

  rig.webmail.onRequest = removals.check;
  rig.webmail.faults.clear();
  // Settled: a sweep has run from start to end since the last change. It is asked for sooner than the daily one.
  await rig.app.commands.setPace(rig.status.provider, { sweepMinutes: 2 });
  await rig.untilCurrent();
  await rig.pass(5 * MINUTE);
  await rig.untilCurrent();
  await rig.finish(removals.check());
  await expectCacheToEqual(rig, mailbox);
  expect(removals.wrong).toEqual([]);
  expect(mailbox.sent).toEqual([]);
  rig.stop();
}
