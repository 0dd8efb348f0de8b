// When a poll loads the list of folders, and what it claims.
import { describe, expect, it } from 'vitest';
import { firstMessage, HOUR, mailboxOf, Rig, syncedRig } from '../../../test/outlook/rig.ts';

describe('with a long list of folders', () => {
  async function rigOf(count = 4) {
    const mailbox = mailboxOf(count, ['Inbox', 'Far']);
    for (let index = 0; index < 600; index++) mailbox.createFolder(`Folder ${index}`);
    return syncedRig(mailbox);
  }

  it('a quiet poll only glances, even after a restart, and does not vouch for the cache', async () => {
    const rig = await rigOf();
    expect(rig.steps.at(-1)?.differs).toBe(false);
    rig.restart();
    rig.now += 60_000;
    expect(await rig.actionsOf(() => rig.run('poll'))).toEqual(['GetFolder']);
    expect(rig.steps.at(-1)?.differs).toBe(true);
  });

  it('a sweep begins each folder with a short page, and still reaches its end', async () => {
    const rig = await rigOf(80);
    rig.mailbox.setFlags(rig.mailbox.messages[1], { starred: true });
    await rig.step('sweep');
    expect(rig.sent.at(-1)?.body).toContain('"MaxEntriesReturned":25');
    await rig.run('sweep');
    expect(rig.cached).toEqual(rig.expected);
  });

  it.each<[string, (rig: Rig) => unknown]>([
    ['its time has come', (rig) => (rig.now += 10 * 60_000)],
    ['the clock was set back', (rig) => (rig.now -= 48 * HOUR)],
    ['mail has come', (rig) => rig.mailbox.addParsed({ subject: 'New' })],
    ['an agent asks', (rig) => (rig.routine = false)],
    ['an agent asked a moment ago', (rig) => Object.assign(rig.checkpoint!, { refreshedAt: rig.now })],
    [
      'GetFolder is refused',
      (rig) => (rig.intercept = (action) => (action === 'GetFolder' ? { status: 500 } : undefined)),
    ],
  ])('a change in any folder is found when %s', async (_name, happen) => {
    const rig = await rigOf();
    rig.mailbox.move(rig.mailbox.messages[1], 'Folder 599');
    happen(rig);
    expect((await rig.run('poll')).differs).toBe(false);
    expect(rig.cached).toEqual(rig.expected);
  });
});

describe('a poll says that the cache differs', () => {
  it('while it works through a bulk change', async () => {
    const rig = await syncedRig(mailboxOf(1200));
    for (const message of rig.mailbox.messages)
      rig.mailbox.setFlags(message, { starred: true, unread: true });
    expect(await rig.step('poll')).toMatchObject({ done: false, differs: true });
    expect((await rig.run('poll')).differs).toBe(false);
    expect(rig.cached).toEqual(rig.expected);
  });

  it('while it rests from a large folder whose counts have moved, which a refresh does not wait out', async () => {
    const rig = new Rig(mailboxOf(2100));
    rig.webmail.faults.add('server-error', { times: Infinity, on: 'SyncFolderItems', status: 504 });
    rig.tamper = (action, json) => {
      if (action === 'FindFolder')
        firstMessage(json).RootFolder.Folders.find((each: any) => each.DisplayName === 'Inbox').UnreadCount++;
    };
    expect((await rig.run('backfill', 'poll')).differs).toBe(false);
    rig.mailbox.setFlags(rig.mailbox.messages[1], { unread: true });
    expect((await rig.run('poll')).differs).toBe(true);
    Object.assign((rig.checkpoint as any).folders[rig.folders[0].id], { restUntil: 1000 });
    rig.routine = false;
    expect((await rig.run('poll')).differs).toBe(false);
    expect(rig.cached).toEqual(rig.expected);
  });

  it('but not for mail that came during it', async () => {
    const rig = await syncedRig(mailboxOf(2));
    rig.webmail.onRequest = ({ kind }) =>
      kind === 'SyncFolderItems' && rig.mailbox.addParsed({ subject: 'New' });
    expect((await rig.run('poll')).differs).toBe(false);
    expect(rig.messages.size).toBe(3);
  });
});
