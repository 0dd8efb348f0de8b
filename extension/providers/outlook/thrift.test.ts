// What a poll costs where the server is not as the stand-in assumes.
import { expect, it } from 'vitest';
import { firstMessage, mailboxOf, Rig } from '../../../test/outlook/rig.ts';

const ALWAYS = { times: Infinity };
const countOf = async (rig: Rig, action: string) =>
  (await rig.actionsOf(() => rig.run('poll'))).filter((sent) => sent === action).length;

async function withoutFeed(count: number, tamper?: Rig['tamper']) {
  const rig = new Rig(mailboxOf(count));
  rig.webmail.faults.add('refuse-sync', ALWAYS);
  rig.tamper = tamper;
  await rig.run('backfill', 'poll');
  return rig;
}

it('does not fetch a folder again because its listing has short change keys', async () => {
  const rig = await withoutFeed(300, (action, json) => {
    if (action === 'FindItem')
      for (const item of firstMessage(json).RootFolder.Items) item.ItemId.ChangeKey = 'CQAAAA==';
  });
  expect(await rig.actionsOf(() => rig.run('poll', 'sweep'))).not.toContain('GetItem');
  rig.mailbox.setFlags(rig.mailbox.messages[290], { starred: true });
  await rig.run('poll');
  expect(rig.cached).toEqual(rig.expected);
});

it('does not fetch a folder again because it is listed out of order', async () => {
  const rig = await withoutFeed(1200, (action, json) => {
    if (action === 'FindItem') firstMessage(json).RootFolder.Items.reverse();
  });
  expect(await rig.actionsOf(() => rig.run('poll'))).toEqual(['FindFolder', 'FindItem', 'FindItem']);
});

it('comes round to a new flag on old mail without a feed, for one request a poll', async () => {
  const rig = await withoutFeed(700);
  for (const index of [0, 400]) rig.mailbox.setFlags(rig.mailbox.messages[index], { starred: true });
  for (let polls = 0; polls < 3; polls++) expect(await countOf(rig, 'FindItem')).toBe(2);
  expect(rig.cached).toEqual(rig.expected);
});

it('lists no further than the deletion that the feed hid, and rests from counts that never agree', async () => {
  const rig = new Rig(mailboxOf(2100));
  rig.webmail.faults.add('mutable-delete-ids', ALWAYS);
  await rig.run('backfill', 'poll', 'poll');
  rig.mailbox.remove(rig.mailbox.messages[2000]);
  expect(await countOf(rig, 'FindItem')).toBe(1);
  expect(rig.cached).toEqual(rig.expected);

  let drift = 0;
  rig.tamper = (action, json) => {
    if (action !== 'FindFolder') return;
    firstMessage(json).RootFolder.Folders.find((folder: any) => folder.DisplayName === 'Inbox').UnreadCount +=
      drift;
  };
  const listings = [];
  for (drift = 1; drift <= 4; drift++) listings.push(await countOf(rig, 'FindItem'));
  expect(listings).toEqual([3, 0, 3, 0]);
});

it('gives up a feed whose state dies between its first pages', async () => {
  const rig = new Rig(mailboxOf(600));
  rig.webmail.faults.add('dead-sync-state', ALWAYS);
  await rig.run('backfill');
  expect([await countOf(rig, 'SyncFolderItems'), await countOf(rig, 'SyncFolderItems')]).toEqual([2, 0]);
});

it('turns to listing when a live feed keeps timing out', async () => {
  const rig = new Rig(mailboxOf(3));
  await rig.run('backfill', 'poll');
  rig.webmail.faults.add('server-error', { ...ALWAYS, on: 'SyncFolderItems', status: 504 });
  rig.mailbox.addParsed({ subject: 'New' });
  await rig.persist('poll');
  expect(rig.cached).toEqual(rig.expected);
});
