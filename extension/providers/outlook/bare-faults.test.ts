// Faults that say little about themselves.
import { expect, it } from 'vitest';
import { firstMessage, mailboxOf, Rig, syncedRig } from '../../../test/outlook/rig.ts';

const bare = (exception?: string, body = '') => ({
  status: 500,
  body,
  headers: { ...(exception && { 'x-owa-error': exception }) },
});
const SERIALIZATION = 'System.Runtime.Serialization.SerializationException';

function poisoned(answer: ReturnType<typeof bare>, count: number, indexes: number[]) {
  const rig = new Rig(mailboxOf(count));
  const ids = indexes.map((index) => rig.account.ids.item(rig.mailbox.messages[index]));
  rig.intercept = (action, { body }) =>
    action === 'GetItem' && ids.some((id) => body?.includes(id)) ? answer : undefined;
  return rig;
}

it.each([
  bare(SERIALIZATION),
  bare('System.NullReferenceException'),
  bare(),
  bare(undefined, '{}'),
  bare(undefined, '<html>Error</html>'),
])('stores all but the one message that draws %j', async (answer) => {
  for (const count of [30, 120]) {
    const rig = poisoned(answer, count, [count - 1]);
    expect((await rig.persist('backfill')).unreadable).toBe(1);
    expect(rig.messages.size).toBe(count - 1);
  }
});

it('needs no second try, and so no memory, where the header names the fault of an item', async () => {
  expect((await poisoned(bare(SERIALIZATION), 120, [3, 60, 119]).step('backfill')).unreadable).toBe(3);
});

it('syncs round a folder whose listing draws one', async () => {
  const rig = new Rig(mailboxOf(4, ['Inbox', 'Broken']));
  const broken = rig.account.ids.folder(rig.mailbox.createFolder('Broken'));
  rig.intercept = (_action, { body }) => (body?.includes(broken) ? bare() : undefined);
  expect((await rig.persist('backfill', 'poll')).unreadable).toBe(2);
});

it.each(['OwaMethodArgumentException', 'OwaSerializationException'])(
  'finds the name that draws a bare %s',
  async (exception) => {
    const rig = new Rig(mailboxOf(3));
    const answer = bare(`Microsoft.Exchange.Clients.Owa2.Server.Core.${exception}`);
    rig.intercept = (_action, { body }) => (body?.includes('IconIndex') ? answer : undefined);
    await rig.run('backfill');
    expect(rig.cached).toEqual(rig.expected);
  },
);

it("passes on the exception's name and nothing else of the header", async () => {
  const rig = await syncedRig(mailboxOf(1));
  rig.intercept = () => bare('Microsoft.Exchange.Data.Storage.WrongServerException: me@example.com');
  await expect(rig.step('poll')).rejects.toMatchObject({
    message: 'FindFolder was answered with status 500: WrongServerException.',
  });
});

it.each([
  ['Throttled', 'ErrorNew', 'busy'],
  ['ServerTransientError', 'ErrorNew', 'busy'],
  ['ServerError', 'ErrorServerBusy', 'busy'],
  ['ClientError', 'ErrorFolderNotFound', 'not_found'],
])('takes the class %s with %s for a refusal', async (ResponseClass, ResponseCode, fault) => {
  const rig = await syncedRig(mailboxOf(1));
  rig.tamper = (_action, json) => void Object.assign(firstMessage(json), { ResponseClass, ResponseCode });
  await expect(rig.step('poll')).rejects.toMatchObject({ fault });
});

it("reads a date in Retry-After by the server's clock", async () => {
  const rig = await syncedRig(mailboxOf(1));
  const headers = { date: 'Mon, 01 Jun 2099 12:00:00 GMT', 'retry-after': 'Mon, 01 Jun 2099 12:00:30 GMT' };
  rig.intercept = () => ({ status: 429, headers });
  await expect(rig.step('poll')).rejects.toMatchObject({ retryAfterMs: 30_000 });
});

it('keeps its feed where a shape must name a property', async () => {
  const rig = new Rig(mailboxOf(3));
  rig.webmail.harsh = true;
  await rig.run('backfill', 'poll');
  expect(await rig.actionsOf(() => rig.run('poll'))).toEqual(['FindFolder', 'SyncFolderItems']);
});
