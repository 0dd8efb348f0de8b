import { describe, expect, it } from 'vitest';
import { firstMessage, mailboxOf, Rig, START, syncedRig, thrownBy } from '../../../test/outlook/rig.ts';
import { plainId } from './folder-ids.ts';

const messagesOf = (json: any): any[] => json.Body.ResponseMessages.Items;
const refuse = (message: any, ResponseCode: string, ResponseClass = 'Error') =>
  Object.assign(message, { ResponseClass, ResponseCode, Items: [null] });

/** Spoils GetItem's result for each message whose subject matches. */
function spoil(rig: Rig, subject: RegExp, how: (message: any, later: any[]) => unknown) {
  rig.tamper = (action, json) => {
    if (action !== 'GetItem') return;
    messagesOf(json).forEach((message, index, all) => {
      if (subject.test(message.Items[0]?.Subject ?? '')) how(message, all.slice(index + 1));
    });
  };
}

describe('one odd message holds up no other', () => {
  it.each<[string, (message: any, later: any[]) => unknown]>([
    ['a null item', (message) => (message.Items = [null])],
    ['no item', (message) => (message.Items = [])],
    ['a field of another type', (message) => (message.Items[0].ToRecipients = 'a@x')],
    ['an error that claims to pass', (message) => refuse(message, 'ErrorInternalServerTransientError')],
    [
      'an error that stops its batch',
      (message, later) => {
        refuse(message, 'ErrorCorruptData');
        for (const other of later) refuse(other, 'ErrorBatchProcessingStopped', 'Warning');
      },
    ],
  ])('%s, in a batch or alone', async (_name, how) => {
    const rig = new Rig(mailboxOf(9));
    spoil(rig, /Mail 5|Odd/, how);
    await rig.run('backfill');
    expect(rig.messages.size).toBe(8);
    rig.mailbox.addParsed({ subject: 'Odd' });
    for (let polls = 0; polls < 4; polls++) expect((await rig.persist('poll')).unreadable).toBe(2);
    rig.tamper = undefined;
    await rig.run('sweep');
    expect(rig.cached).toEqual(rig.expected);
  });

  it.each([1, 9])('%i that make the server throw', async (count) => {
    const rig = new Rig(mailboxOf(20));
    const ids = rig.mailbox.messages.slice(-count).map((message) => rig.account.ids.item(message));
    rig.intercept = (action, { body }) =>
      action === 'GetItem' && ids.some((id) => body?.includes(id))
        ? thrownBy('NullReferenceException')
        : undefined;
    expect((await rig.persist('backfill')).unreadable).toBe(count);
    expect(rig.messages.size).toBe(20 - count);
  });

  it('stops halving when every request breaks off', async () => {
    const rig = new Rig(mailboxOf(500));
    rig.webmail.faults.add('unserialisable', { times: Infinity });
    await expect(rig.step('backfill')).rejects.toMatchObject({ fault: 'busy' });
    expect(rig.sent.length).toBeLessThan(60);
  });

  it('removes nothing on a missing folder', async () => {
    const rig = await syncedRig(mailboxOf(2));
    rig.mailbox.setFlags(rig.mailbox.messages[0], { starred: true });
    spoil(rig, /Mail 0/, (message) => refuse(message, 'ErrorFolderNotFound'));
    await rig.run('poll');
    expect(rig.messages.size).toBe(2);
  });

  it('reads an item that was only ever created, from someone in the directory', async () => {
    const rig = new Rig(mailboxOf(1));
    const Mailbox = { Name: 'Ada', EmailAddress: '/O=ORG/CN=ADA', SmtpEmailAddress: 'ada@example.org' };
    spoil(rig, /Mail/, ({ Items: [item] }) =>
      Object.assign(item, {
        DateTimeReceived: null,
        DateTimeSent: null,
        From: { Mailbox },
        IconIndex: 'MailIrmReplied',
      }),
    );
    await rig.run('backfill');
    expect(rig.bySubject('Mail 0')).toMatchObject({
      receivedAt: START,
      keywords: ['$answered'],
      headers: { from: { name: 'Ada', email: 'ada@example.org' } },
    });
  });
});

describe('one odd folder holds up no other', () => {
  it.each([null, START])('is counted while it keeps failing (window from %s)', async (notBefore) => {
    const rig = new Rig(mailboxOf(4, ['Inbox', 'Broken']));
    rig.notBefore = notBefore;
    const broken = rig.account.ids.folder(rig.mailbox.createFolder('Broken'));
    rig.tamper = (action, json, request) => {
      if (action === 'FindItem' && request.ParentFolderIds[0].Id === broken)
        refuse(firstMessage(json), 'ErrorInternalServerError');
    };
    expect((await rig.persist('backfill', 'poll')).unreadable).toBe(2);
    rig.tamper = undefined;
    expect((await rig.run('poll')).unreadable).toBe(0);
    expect(rig.cached).toEqual(rig.expected);
  });

  it('leaves the other feeds on when its own is refused', async () => {
    const rig = new Rig(mailboxOf(220, ['Inbox', 'Big']));
    const big = rig.account.ids.folder(rig.mailbox.createFolder('Big'));
    rig.tamper = (action, json, request) => {
      if (request.SyncFolderId?.BaseFolderId.Id === big) refuse(firstMessage(json), 'ErrorAccessDenied');
    };
    await rig.run('backfill', 'poll');
    expect(await rig.actionsOf(() => rig.run('poll'))).toContain('SyncFolderItems');
  });
});

it('takes a 500 that names a property for a wrong name, not for a busy server', async () => {
  const rig = new Rig(mailboxOf(3));
  const answer = thrownBy('OwaSerializationException', "Invalid value 'IconIndex' for enum PropertyUriEnum");
  rig.intercept = (_action, { body }) => (body?.includes('IconIndex') ? answer : undefined);
  await rig.run('backfill');
  expect(rig.cached).toEqual(rig.expected);
});

it('reads replies that leave out what is empty, zero or false', async () => {
  const rig = await syncedRig(mailboxOf(4, ['Inbox', 'Sent']));
  const prune = (value: any) => {
    for (const [key, field] of Object.entries<any>(value)) {
      const isPaging = key === 'IncludesLastItemInRange' || key === 'TotalItemsInView';
      if (isPaging || field === 0 || field?.length === 0) delete value[key];
      else if (field && typeof field === 'object') prune(field);
    }
  };
  rig.tamper = (_action, json) => prune(json);
  for (const index of [1, 3])
    rig.mailbox.remove(rig.mailbox.messages.find(({ subject }) => subject === `Mail ${index}`)!);
  await rig.run('poll', 'sweep');
  expect(rig.cached).toEqual(rig.expected);
  expect(await rig.actionsOf(() => rig.run('poll'))).toContain('SyncFolderItems');
});

describe('the two spellings of a folder id', () => {
  it('unpacks runs of bytes', () => {
    const base64 = (...bytes: number[]) => Buffer.from(bytes).toString('base64');
    expect(plainId(base64(1, 3, 0x2e, 0, 0, 3, 7, 7, 0, 9))).toBe(base64(0, 3, 0x2e, 0, 0, 0, 0, 0, 7, 7, 9));
    for (const other of ['AAMkAGNk', 'AQ!', '']) expect(plainId(other)).toBe(other);
  });

  it('are one folder', async () => {
    const rig = await syncedRig(mailboxOf(2));
    rig.mailbox.setFlags(rig.mailbox.messages[0], { starred: true });
    spoil(rig, /Mail/, ({ Items: [{ ParentFolderId }] }) => (ParentFolderId.Id = plainId(ParentFolderId.Id)));
    await rig.run('poll');
    expect(rig.cached).toEqual(rig.expected);
    const { found, gone } = await rig.source.details([...rig.messages.values()], true, rig.context);
    expect([found.map(({ folderIds }) => folderIds[0]), gone]).toEqual([
      Array(2).fill(rig.folders[0].id),
      [],
    ]);
  });
});
