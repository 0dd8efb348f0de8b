import { describe, expect, it } from 'vitest';
import { firstMessage, mailboxOf, Rig, syncedRig } from '../../../test/outlook/rig.ts';
import type { FaultOptions, FaultType } from '../../../test/webmail/index.ts';

const ALWAYS = { times: Infinity };
const fault = (fields: object) => JSON.stringify({ Body: { ExceptionName: 'OwaException', ...fields } });

describe('a failure never reads as an empty mailbox', () => {
  const failures: [FaultType, FaultOptions, object][] = [
    ['signed-out', { status: 401 }, { fault: 'signed_out' }],
    ['signed-out', { status: 440 }, { fault: 'signed_out' }],
    ['signed-out', { status: 302 }, { fault: 'signed_out' }],
    ['throttle', { retryAfter: 2.128 }, { fault: 'busy', retryAfterMs: 2128 }],
    ['server-error', { status: 500 }, { fault: 'busy' }],
    ['server-error', { status: 503 }, { fault: 'busy' }],
    ['server-error', { status: 504 }, { fault: 'busy' }],
    ['server-error', { status: 403 }, { fault: 'protocol' }],
    ['server-error', { status: 404 }, { fault: 'protocol' }],
    ['busy', { retryAfter: 3 }, { fault: 'busy', retryAfterMs: 3000 }],
    ['busy', { code: 'ErrorTimeoutExpired' }, { fault: 'busy' }],
    ['busy', { code: 'ErrorMailboxStoreUnavailable' }, { fault: 'busy' }],
    ['busy', { code: 'ErrorConnectionFailed' }, { fault: 'busy' }],
    ['busy', { code: 'ErrorInternalServerTransientError' }, { fault: 'busy' }],
    ['busy', { code: 'ErrorTooManyObjectsOpened' }, { fault: 'busy' }],
    ['busy', { code: 'ErrorSomethingNew' }, { fault: 'protocol' }],
    ['network-error', {}, { fault: 'network' }],
    ['cut-off', {}, { fault: 'busy' }],
    ['unknown-shape', {}, { fault: 'protocol' }],
    ['moved-field', {}, { fault: 'protocol' }],
  ];
  it.each(failures)('%s %j', async (type, options, error) => {
    for (const on of ['FindFolder', 'FindItem', 'GetItem']) {
      const rig = await syncedRig(mailboxOf(4, ['Inbox', 'Sent']));
      for (const message of rig.mailbox.messages) rig.mailbox.setFlags(message, { starred: true });
      rig.webmail.faults.add(type, { ...options, ...ALWAYS, on });
      for (const kind of ['poll', 'sweep'] as const)
        await expect(rig.step(kind)).rejects.toMatchObject(error);
      await expect(rig.source.backfill(null, rig.context)).rejects.toMatchObject(error);
    }
  });

  it.each([
    [200, '<html>Sign in</html>', { fault: 'signed_out' }],
    [400, fault({ IsTransient: true }), { fault: 'busy' }],
    [400, fault({ IsTransient: false, FaultMessage: 'me@example.com' }), { fault: 'protocol' }],
    [200, fault({ ExceptionName: 'OverBudgetException' }), { fault: 'busy', retryAfterMs: 5000 }],
  ])('status %i with %s', async (status, body, expected) => {
    const rig = await syncedRig(mailboxOf(2));
    rig.intercept = () => ({ status, body });
    const error = await rig.step('sweep').catch((thrown) => thrown);
    expect(error).toMatchObject(expected);
    expect(error.message).not.toContain('@');
  });

  it('keeps mail that a listing leaves out while GetItem still has it', async () => {
    const rig = await syncedRig(mailboxOf(5));
    rig.tamper = (action, json) => {
      if (action === 'FindItem') firstMessage(json).RootFolder = { Items: [], IncludesLastItemInRange: true };
    };
    await rig.run('sweep');
    expect(rig.cached).toEqual(rig.expected);
    // On an empty cache, the folder's count shows that mail is missing.
    rig.messages.clear();
    rig.checkpoint = null;
    expect((await rig.run('backfill', 'poll')).unreadable).toBe(5);
  });

  it('refuses a folder list without an inbox', async () => {
    const rig = await syncedRig(mailboxOf(2));
    rig.tamper = (_action, json) => void (firstMessage(json).RootFolder.Folders = []);
    await expect(rig.step('poll')).rejects.toMatchObject({ fault: 'protocol' });
  });
});

describe('fallbacks', () => {
  it.each([
    ['unserialisable', undefined],
    ['failed-id', 'ErrorAccessDenied'],
  ] as const)(
    'counts one %s message as unreadable, keeps the rest, and tries it again',
    async (type, code) => {
      const rig = new Rig(mailboxOf(60));
      const spoilt = rig.webmail.faults.add(type, { ...ALWAYS, code, message: rig.mailbox.messages[20] });
      expect((await rig.run('backfill', 'poll')).unreadable).toBe(1);
      expect(rig.messages.size).toBe(59);
      spoilt.clear();
      expect((await rig.run('poll', 'poll', 'poll', 'poll')).unreadable).toBe(0);
      expect(rig.cached).toEqual(rig.expected);
    },
  );

  it('turns to the short names when a long one is refused', async () => {
    const rig = new Rig(mailboxOf(3));
    rig.webmail.faults.add('refuse-property', { ...ALWAYS, property: 'item:ParentFolderId' });
    await rig.run('backfill');
    expect(rig.cached).toEqual(rig.expected);
    expect(rig.source.unknownFields.always).toEqual([]);
  });

  it('does without an optional property and says so, but not without a required one', async () => {
    const refusing = (name: string) => {
      const rig = new Rig(mailboxOf(3));
      for (const property of [`message:${name}`, name])
        rig.webmail.faults.add('refuse-property', { ...ALWAYS, property });
      return rig;
    };
    const rig = refusing('ReplyTo');
    await rig.run('backfill');
    expect(rig.cached).toEqual(rig.expected);
    expect(rig.source.unknownFields.always).toEqual(['reply_to']);
    expect(rig.bySubject('Mail 0').headers.replyTo).toBeNull();
    await expect(refusing('CcRecipients').run('backfill')).rejects.toThrow('message:CcRecipients');
  });

  it('polls by listing when the feed is called malformed', async () => {
    const rig = new Rig(mailboxOf(3));
    rig.intercept = (action) => (action === 'SyncFolderItems' ? { status: 400 } : undefined);
    await rig.run('backfill', 'poll');
    expect(await rig.actionsOf(() => rig.run('poll'))).toEqual(['FindFolder', 'FindItem']);
  });

  it('polls by listing while a feed times out at its start', async () => {
    const rig = new Rig(mailboxOf(3));
    rig.webmail.faults.add('server-error', { ...ALWAYS, on: 'SyncFolderItems', status: 504 });
    await rig.run('backfill', 'poll');
    rig.mailbox.addParsed({ subject: 'New' });
    expect(await rig.actionsOf(() => rig.run('poll'))).not.toContain('SyncFolderItems');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('syncs round a folder that is closed to the account, and counts its mail', async () => {
    const rig = new Rig(mailboxOf(4, ['Inbox', 'Closed']));
    const closed = rig.account.ids.folder(rig.mailbox.createFolder('Closed'));
    rig.tamper = (action, json, request) => {
      if (action !== 'FindItem' || request.ParentFolderIds[0].Id !== closed) return;
      Object.assign(firstMessage(json), { ResponseClass: 'Error', ResponseCode: 'ErrorAccessDenied' });
    };
    expect((await rig.run('backfill', 'poll')).unreadable).toBe(2);
    expect(rig.messages.size).toBe(2);
  });

  it('sends one request at a time once too many were open', async () => {
    const rig = new Rig(mailboxOf(200));
    rig.webmail.faults.add('busy', { code: 'ErrorTooManyObjectsOpened' });
    await expect(rig.step('backfill')).rejects.toMatchObject({ fault: 'busy' });
    let mostOpen = 0;
    rig.webmail.onRequest = () => {
      mostOpen = Math.max(mostOpen, rig.webmail.requests.filter((request) => request.status === 0).length);
    };
    await rig.run('backfill');
    expect(mostOpen).toBe(1);
  });
});

describe('routes', () => {
  const routesOf = (rig: Rig) => rig.sent.map((request) => request.route);

  it('uses the tab, and the background when there is none', async () => {
    const rig = new Rig(mailboxOf(3));
    rig.webmail.faults.add('refuse-origin', ALWAYS);
    await rig.run('backfill');
    expect(routesOf(rig)).not.toContain('background');
    rig.hasTab = false;
    await expect(rig.step('poll')).rejects.toMatchObject({ fault: 'no_tab' });
    rig.webmail.faults.clear();
    await rig.run('poll');
    expect(routesOf(rig).at(-1)).toBe('background');
  });

  it('stays with the background while the tab is turned away, and goes back when that is', async () => {
    const rig = new Rig(mailboxOf(3));
    let refused = 'tab';
    rig.intercept = (_action, { route }) => (route === refused ? { status: 403 } : undefined);
    await rig.run('backfill');
    expect(routesOf(rig).filter((route) => route === 'tab')).toHaveLength(1);
    refused = 'background';
    await rig.run('poll');
    expect(routesOf(rig).at(-1)).toBe('tab');
  });

  it('passes on a rejection that is not its own', async () => {
    const rig = new Rig(mailboxOf(1));
    const stop = new Error('Stopped');
    await expect(
      rig.source.backfill(null, { ...rig.context, http: () => Promise.reject(stop) }),
    ).rejects.toBe(stop);
  });
});
