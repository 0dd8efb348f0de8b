import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Mailbox, Webmail } from '../index.ts';
import { jsonOf, outlookClient, shape, typed } from '../test-client.ts';

function setUp(personal = false) {
  const clock = { now: Date.UTC(2026, 5, 1) };
  const mailbox = new Mailbox();
  const message = mailbox.addParsed({
    from: 'Ann <ann@example.org>',
    subject: 's',
    text: 'a < b',
    labels: ['Inbox', 'Unread'],
  });
  const webmail = new Webmail({ now: () => clock.now });
  const account = webmail.addOutlook(mailbox, { personal });
  const id = account.ids.item(message);
  const getItem = typed('GetItemRequest', { ItemShape: shape(), ItemIds: [typed('ItemId', { Id: id })] });
  return { clock, mailbox, message, webmail, account, id, getItem, client: outlookClient(webmail, account) };
}

describe.each([
  ['work', false, /^Bearer [\w-]+\.[\w-]+\.[\w-]+$/],
  ['personal', true, /^MSAuth1\.0 usertoken=".+", type="MSACT"$/],
])('Outlook (%s) refuses', (_, personal, scheme) => {
  it('its page without the cookie, and the service without a live token', async () => {
    const { clock, webmail, account, getItem, client } = setUp(personal);
    const status = async (headers) => (await client.post('GetItem', getItem, headers)).status;
    const { authorization } = account;
    expect(authorization).toMatch(scheme);
    expect((await webmail.handle({ url: account.pageUrl })).headers.location).toMatch(/^https:\/\/login\./);
    expect(await status({ authorization: undefined, cookie: webmail.cookie(account.host) })).toBe(401);
    expect(await status({ authorization: `${authorization}x` })).toBe(401);
    expect(await status({ 'x-anchormailbox': 'SMTP:other@example.com' })).toBe(401);
    expect(await status({ 'x-owa-canary': 'X-OWA-CANARY_cookie_is_null_or_empty' })).toBe(401);
    expect(await status({ authorization })).toBe(200);
    clock.now += 86_400_000;
    expect([await status({ authorization }), await status({})]).toEqual([401, 200]);
  });

  it('a malformed request', async () => {
    const { getItem, client } = setUp(personal);
    const { __type, ...rest } = getItem;
    expect((await client.post('GetItem', { ...rest, __type })).status).toBe(500);
    expect((await client.post('SyncFolderHierarchy', getItem)).status).toBe(500);
    expect((await client.post('GetItem', getItem, { action: 'FindItem' })).status).toBe(400);
    for (const wrong of [
      { Extra: 1 },
      { ItemIds: ['id'] },
      { ItemShape: shape(['item:Subject', 'item:TextBody']) },
    ]) {
      const reply = await client.post('GetItem', { ...getItem, ...wrong });
      expect([reply.status, jsonOf(reply).Body.ExceptionName]).toEqual([400, 'OwaMethodArgumentException']);
    }
  });
});

describe('Outlook', () => {
  it('gives only the properties asked for, and records whether a body was', async () => {
    const { webmail, id, client } = setUp();
    const [{ Items }] = await client.items([id], shape(['message:From', 'DateTimeReceived']));
    expect(Object.keys(Items[0])).toEqual(['__type', 'ItemId', 'From', 'DateTimeReceived']);
    expect(Items[0]).toMatchObject({
      From: { Mailbox: { EmailAddress: 'ann@example.org' } },
      DateTimeReceived: '2026-01-15T09:00:00Z',
    });
    const body = async (fields) => (await client.items([id], shape(['item:Body'], fields)))[0].Items[0].Body;
    expect((await body({ BodyType: 'HTML' })).Value).toContain('<div class="PlainText">a &lt; b</div>');
    expect(await body({ BodyType: 'Text', MaximumBodySize: 3 })).toEqual({
      BodyType: 'Text',
      Value: 'a <',
      IsTruncated: true,
    });
    expect(webmail.requests.map(({ askedForBody }) => askedForBody)).toEqual([false, true, true]);
  });

  it('keeps only immutable ids over a move', async () => {
    const { mailbox, message, id, getItem, client } = setUp();
    const movable = (await client.call('GetItem', getItem, { prefer: undefined }))[0].Items[0].ItemId.Id;
    mailbox.move(message, 'Trash');
    const codes = (await client.items([id, movable, id.replaceAll('/', '-')])).map(
      ({ ResponseCode }) => ResponseCode,
    );
    expect(codes).toEqual(['NoError', 'ErrorItemNotFound', 'ErrorInvalidIdMalformed']);
  });

  it('lists a tree of folders whose ids survive a rename, and pages their items', async () => {
    const { mailbox, message, client } = setUp();
    mailbox.move(message, 'A/B');
    const folders = async () => {
      const FolderShape = typed('FolderResponseShape', { BaseShape: 'AllProperties' });
      const ParentFolderIds = [typed('DistinguishedFolderId', { Id: 'msgfolderroot' })];
      const [{ RootFolder }] = await client.call('FindFolder', {
        FolderShape,
        ParentFolderIds,
        Traversal: 'Deep',
      });
      return Object.fromEntries(RootFolder.Folders.map((folder) => [folder.DisplayName, folder]));
    };
    const { A, B, Calendar } = await folders();
    expect([B.ParentFolderId.Id, B.TotalCount, B.UnreadCount, Calendar.FolderClass]).toEqual([
      A.FolderId.Id,
      1,
      1,
      'IPF.Appointment',
    ]);
    mailbox.renameFolder('A', 'C');
    expect((await folders()).C.FolderId).toEqual(A.FolderId);
    mailbox.addParsed({ subject: 'newer', date: '2026-02-01', labels: ['C/B'] });
    const Paging = typed('IndexedPageView', { BasePoint: 'Beginning', Offset: 0, MaxEntriesReturned: 1 });
    const [{ RootFolder }] = await client.call('FindItem', {
      ItemShape: shape(['Subject']),
      ParentFolderIds: [B.FolderId],
      Traversal: 'Shallow',
      Paging,
    });
    expect(RootFolder).toMatchObject({
      Items: [{ Subject: 'newer' }],
      IndexedPagingOffset: 1,
      IncludesLastItemInRange: false,
    });
  });

  it('has a change feed that adds up to the folder, whatever happens between its pages', async () => {
    const step = fc.tuple(fc.constantFrom('add', 'add', 'out', 'in', 'read', 'remove', 'sync'), fc.nat(30));
    const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
      const { mailbox, account, client } = setUp();
      const seen = new Map();
      let state = null;
      const page = async () => {
        const reply = await client.sync('inbox', state, 2);
        for (const { ChangeType, Item, ItemId, IsRead } of reply.Changes.Changes) {
          if (ChangeType === 'Delete') seen.delete(ItemId.Id);
          else if (Item) seen.set(Item.ItemId.Id, account.ids.findItem(Item.ItemId.Id)?.unread);
          else if (seen.has(ItemId.Id)) seen.set(ItemId.Id, !IsRead);
        }
        state = reply.SyncState;
        return reply.IncludesLastItemInRange;
      };
      for (const [action, n] of steps) {
        const message = mailbox.messages[n % mailbox.messages.length];
        if (action === 'sync') await page();
        else if (action === 'add' || !message) mailbox.addParsed({ date: 1.7e12 + n * 1000 });
        else if (action === 'read') mailbox.setFlags(message, { unread: !message.unread });
        else if (action === 'remove') mailbox.remove(message);
        else mailbox.move(message, action === 'in' ? 'Inbox' : 'Trash');
      }
      while (!(await page()));
      const inbox = mailbox.expected('outlook').messages.filter(({ folders }) => folders[0] === 'Inbox');
      expect(seen).toEqual(new Map(inbox.map(({ id, unread }) => [id, unread])));
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('honours a sync state in a later run only if the mail is the same', async () => {
    const { SyncState } = await setUp().client.sync('inbox');
    expect((await setUp().client.sync('inbox', SyncState)).Changes.Changes).toEqual([]);
    const other = new Mailbox();
    other.addParsed({ subject: 'other' });
    const webmail = new Webmail();
    const reply = await outlookClient(webmail, webmail.addOutlook(other)).sync('inbox', SyncState);
    expect(reply.ResponseCode).toBe('ErrorInvalidSyncStateData');
  });

  it.each([
    ['SaveOnly', 1, 0],
    ['SendAndSaveCopy', 0, 1],
  ])(
    'with %s leaves %i drafts and sends %i, given a fresh change key',
    async (MessageDisposition, drafts, sent) => {
      const { mailbox, message, id, client } = setUp();
      const create = async (ChangeKey) => {
        const ReferenceItemId = typed('ItemId', { Id: id, ChangeKey });
        const NewBodyContent = typed('BodyContentType', { BodyType: 'HTML', Value: 'Hi' });
        const Items = [typed('ReplyToItem', { ReferenceItemId, NewBodyContent })];
        return (
          await client.call('CreateItem', {
            MessageDisposition,
            SuppressMarkAsReadOnReplyOrForward: true,
            Items,
          })
        )[0].ResponseCode;
      };
      expect(await create('stale')).toBe('ErrorIrresolvableConflict');
      expect(await create((await client.items([id]))[0].Items[0].ItemId.ChangeKey)).toBe('NoError');
      expect([mailbox.drafts.length, mailbox.sent.length, message.unread]).toEqual([drafts, sent, true]);
      expect(message.thread.messages[1]).toMatchObject({
        subject: 'RE: s',
        to: [message.from],
        inReplyTo: message.messageId,
      });
    },
  );
});
