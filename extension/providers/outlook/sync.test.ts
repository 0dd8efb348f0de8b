import { describe, expect, it } from 'vitest';
import { firstMessage, HOUR, mailboxOf, Rig, START, syncedRig } from '../../../test/outlook/rig.ts';

const FOLDERS = ['Inbox', 'Sent', 'Projects', 'Projects/Old', 'Trash'];

describe('backfill', () => {
  it.each([false, true])('lists the whole mailbox (personal: %s)', async (personal) => {
    const rig = new Rig(mailboxOf(130, FOLDERS), { personal });
    expect(await rig.run('backfill')).toMatchObject({
      completeSince: null,
      estimatedTotal: 130,
      unreadable: 0,
    });
    expect(rig.cached).toEqual(rig.expected);
    expect(
      rig.folders
        .flatMap((folder) => folder.role ?? [])
        .sort()
        .join(),
    ).toBe('archive,drafts,inbox,junk,sent,trash');
    expect(rig.webmail.requests.filter((request) => request.askedForBody || request.refusal)).toEqual([]);
  });

  it('goes newest first across folders, and claims no more than it has, through restarts', async () => {
    const rig = new Rig(mailboxOf(1300, FOLDERS));
    for (const size of [500, 1000]) {
      const { completeSince } = await rig.step('backfill');
      const times = [...rig.messages.values()].map((message) => message.receivedAt);
      expect(times).toHaveLength(size);
      expect(Math.min(...times)).toBe(START + (1300 - size) * HOUR);
      expect(completeSince).toBe(START + (1299 - size) * HOUR + 1);
      rig.restart();
    }
    await rig.run('backfill');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('skips nothing when listed mail leaves between pages, equal times included', async () => {
    const mailbox = mailboxOf(0);
    for (let i = 0; i < 900; i++) mailbox.addParsed({ subject: `Same ${i}`, date: START + (i % 2) * HOUR });
    const rig = new Rig(mailbox);
    await rig.step('backfill');
    const listed = mailbox.expected('outlook').messages.filter(({ id }) => rig.messages.has(id));
    for (const { key } of listed.slice(-300)) mailbox.remove(mailbox.get(key)!);
    rig.restart();
    await rig.run('backfill');
    expect(rig.cached.messages).toEqual(expect.arrayContaining(rig.expected.messages));
  });

  it.each([1, 2, 7])('gets through pages of %i and empty ones', async (size) => {
    const rig = new Rig(mailboxOf(30, FOLDERS));
    rig.webmail.faults.add('short-page', { size, times: Infinity });
    rig.webmail.faults.add('empty-page', { on: 'FindItem', after: 2, times: 2 });
    rig.webmail.faults.add('empty-page', { on: 'FindFolder' });
    await rig.run('backfill', 'poll', 'sweep');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('does not trust the window or the times of a listing that is out of order', async () => {
    const rig = new Rig(mailboxOf(700));
    rig.notBefore = START + 100 * HOUR;
    rig.tamper = (action, json) =>
      void (action === 'FindItem' && firstMessage(json).RootFolder.Items.reverse());
    expect((await rig.step('backfill')).completeSince).toBe(rig.context.now());
    await rig.run('backfill');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('stops at the sync window, and later polls leave older mail alone', async () => {
    const rig = new Rig(mailboxOf(600, ['Inbox', 'Sent']));
    rig.notBefore = START + 560 * HOUR;
    expect((await rig.run('backfill')).completeSince).toBe(rig.notBefore);
    expect(await rig.actionsOf(() => rig.run('poll', 'sweep'))).not.toContain('GetItem');
    expect((await rig.run('poll')).unreadable).toBe(0);
    expect(rig.cached).toEqual(rig.expected);
  });

  it('starts over on a full cache without fetching it again', async () => {
    const rig = await syncedRig(mailboxOf(300, FOLDERS));
    rig.checkpoint = null;
    rig.mailbox.remove(rig.mailbox.messages[7]);
    expect(await rig.actionsOf(() => rig.run('backfill'))).not.toContain('GetItem');
    await rig.run('poll');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('lets a poll bring new mail first, and leaves the old to the backfill', async () => {
    const rig = new Rig(mailboxOf(1200));
    await rig.step('backfill');
    rig.mailbox.addParsed({ subject: 'New', date: START + 2000 * HOUR });
    await rig.run('poll');
    expect(rig.bySubject('New')).toBeDefined();
    expect(rig.messages.size).toBe(501);
  });
});

describe.each([
  ['with the feed', []],
  ['with SyncFolderItems unknown', [['refuse-sync', {}]]],
  ['with SyncFolderItems refused by a 400', [['refuse-sync', { status: 400 }]]],
  ['with deletions under other ids', [['mutable-delete-ids', {}]]],
  ['with no last-page flag', [['no-last-flag', {}]]],
  ['with sync states that die', [['dead-sync-state', {}]]],
  ['with a feed that misses changes', [['missed-changes', {}]]],
] as const)('a poll %s', (_name, faults) => {
  it('finds arrivals, flags, moves either way, deletions and folder changes', async () => {
    const mailbox = mailboxOf(440, ['Inbox', 'Projects', 'Inbox', 'Doomed']);
    const rig = new Rig(mailbox);
    for (const [type, options] of faults) rig.webmail.faults.add(type, { ...options, times: Infinity });
    await rig.run('backfill', 'poll');
    const old = mailbox.messages;
    mailbox.addParsed({ subject: 'New', date: START + 999 * HOUR }, { labels: ['Brand new'] });
    mailbox.addParsed({ subject: 'Imported', date: START - HOUR });
    mailbox.setFlags(old[2], { unread: true });
    mailbox.move(old[4], 'Projects');
    mailbox.move(old[5], 'Inbox');
    mailbox.remove(old[8]);
    mailbox.remove(old[9]);
    mailbox.remove(old[13]);
    mailbox.renameFolder('Projects', 'Plans');
    mailbox.remove(old[3]);
    mailbox.removeFolder('Doomed');
    await rig.run('poll');
    expect(rig.cached).toEqual(rig.expected);
  });
});

describe('poll and sweep', () => {
  it('costs ten requests with 200 quiet folders, and comes round to each', async () => {
    const names = Array.from({ length: 200 }, (_, i) => `Folder ${i}`);
    const rig = await syncedRig(mailboxOf(201, ['Inbox', ...names]));
    expect(await rig.actionsOf(() => rig.run('poll'))).toHaveLength(10);
    rig.mailbox.setFlags(rig.mailbox.messages[3], { starred: true });
    for (let i = 0; i < 25; i++) await rig.run('poll');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('removes mail that went to a folder outside the tree', async () => {
    const rig = await syncedRig(mailboxOf(3));
    rig.mailbox.setFlags(rig.mailbox.messages[0], { starred: true });
    rig.tamper = (action, json) => {
      if (action === 'GetItem') firstMessage(json).Items[0].ParentFolderId.Id = 'RecoverableItems';
    };
    const { remoteId } = rig.bySubject('Mail 0');
    expect((await rig.step('poll')).removed).toEqual([remoteId]);
  });

  it('reads the mail of a deleted folder from the cache a page at a time', async () => {
    const rig = await syncedRig(mailboxOf(1300, ['Work']));
    for (const message of [...rig.mailbox.messages]) rig.mailbox.remove(message);
    rig.mailbox.removeFolder('Work');
    expect((await rig.step('poll')).removed).toHaveLength(1000);
    await rig.run('poll');
    expect(rig.cached).toEqual(rig.expected);
  });

  it('sweeps up what moves no count, over several pages and in bulk', async () => {
    const rig = await syncedRig(mailboxOf(3300));
    const old = rig.mailbox.messages;
    rig.mailbox.setFlags(old[0], { starred: true });
    for (const message of [...old.slice(100, 1500), old[2299], old[2300], old[3299]])
      rig.mailbox.remove(message);
    await rig.run('sweep');
    expect(rig.cached).toEqual(rig.expected);
  });
});
