import { afterEach, describe, expect, it, vi } from 'vitest';
import { Mailbox, type FaultType } from '../webmail/index.ts';
import { expectCacheToEqual } from './compare.ts';
import { HOUR, mailboxOf, MINUTE, NOW, PROVIDERS, Rig } from './rig.ts';

const topics = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ subject: `Topic ${index}`, text: `Words ${index}` }));
const trustOf = async (rig: Rig) => (await rig.call('list_folders')).sync_trust[0];

afterEach(() => vi.restoreAllMocks());

describe.each(PROVIDERS)('when %s misbehaves', (provider) => {
  const faults: FaultType[] = [
    'throttle',
    'server-error',
    'network-error',
    'cut-off',
    'expired-token',
    'signed-out',
    'unknown-shape',
    'moved-field',
    'empty-page',
  ];
  if (provider === 'gmail') faults.push('locked-out', 'challenge', 'binary-reply');
  else faults.push('busy');

  it.each(faults)('a standing %s removes no mail, and sync resumes by itself', async (type) => {
    const mailbox = mailboxOf(...topics(5));
    const rig = await Rig.synced(provider, mailbox);
    await rig.app.commands.setPace(provider, { sweepMinutes: 5 });
    const fault = rig.webmail.faults.add(type, { times: Infinity });
    mailbox.addParsed({ subject: 'Topic new', text: 'Words', date: rig.clock.now() });
    await rig.pass(30 * MINUTE);
    expect(fault.hits).toBeGreaterThan(0);
    const { total, sync_trust } = await rig.call('search_emails', { query: 'words' });
    expect(total).toBeGreaterThanOrEqual(5);
    if (total === 5)
      expect(sync_trust[0]).toMatchObject({
        state: expect.not.stringMatching('current'),
        hint: expect.any(String),
      });
    fault.clear();
    await rig.catchUp();
    await expectCacheToEqual(rig, mailbox);
  });

  it.each(faults)('a standing %s in the first sync never shows as an empty mailbox', async (type) => {
    const rig = new Rig();
    rig.signIn(provider, mailboxOf(...topics(5)));
    await rig.start();
    await rig.add('me@example.com');
    rig.webmail.faults.add(type, { times: Infinity });
    await rig.pass(30 * MINUTE);
    const { total, sync_trust } = await rig.call('search_emails');
    if (total < 5)
      expect(sync_trust[0]).toMatchObject({
        state: expect.not.stringMatching('current'),
        complete_since: expect.any(String),
      });
  });

  it('a sign-out in mid-sync leaves the cache answering, with a hint to sign in', async () => {
    const rig = new Rig();
    const mailbox = mailboxOf(...topics(450));
    const account = rig.signIn(provider, mailbox);
    await rig.start();
    await rig.add('me@example.com');
    await rig.until(() => rig.status.messages > 0);
    account.signOut();
    await rig.pass(5 * MINUTE);
    const { total, sync_trust } = await rig.call('search_emails');
    expect(total).toBeGreaterThan(0);
    expect(sync_trust[0]).toMatchObject({ state: 'signed_out', hint: expect.stringMatching(/sign in/i) });
    expect((await rig.call('list_folders', { refresh: true })).error.code).toBe('signed_out');
    expect(rig.attention?.kind).toBe('needed');
    account.signIn();
    await rig.catchUp();
    await expectCacheToEqual(rig, mailbox);
  });

  it('sync completes while the background is refused', async () => {
    const rig = new Rig();
    const mailbox = mailboxOf(...topics(120));
    rig.signIn(provider, mailbox);
    rig.webmail.faults.add('refuse-origin', { times: Infinity });
    await rig.start();
    await rig.add('me@example.com');
    await rig.untilCurrent();
    await expectCacheToEqual(rig, mailbox);
  });

  it('a full disk is a clear state, with nothing corrupted', async () => {
    const mailbox = mailboxOf(...topics(5));
    const rig = await Rig.synced(provider, mailbox);
    const { put } = IDBObjectStore.prototype;
    // There is room for two rows, so that a transaction that stores mail fails with some of its writes made.
    const written = new Map<IDBTransaction, number>();
    const full = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (
      this: IDBObjectStore,
      ...args
    ) {
      written.set(this.transaction, (written.get(this.transaction) ?? 0) + 1);
      if (written.get(this.transaction)! > 2) throw new DOMException('No room.', 'QuotaExceededError');
      return put.apply(this, args);
    });
    mailbox.addParsed({ subject: 'Topic new', text: 'Words', date: rig.clock.now() });
    await rig.pass(5 * MINUTE);
    expect(await trustOf(rig)).toMatchObject({ state: 'error', hint: expect.stringContaining('disk space') });
    expect((await rig.call('search_emails', { query: 'words' })).total).toBe(5);
    await rig.start();
    expect((await rig.call('search_emails')).total).toBe(5);
    full.mockRestore();
    await rig.catchUp();
    await expectCacheToEqual(rig, mailbox);
  });

  it('the self-check names a moved field, and its report holds nothing of the mail', async () => {
    const mailbox = new Mailbox('zqowner@zqhost.example', 'Zqname');
    mailbox.addParsed({
      subject: 'zqsubject',
      from: 'Zqsender <zqsender@example.org>',
      text: 'zqbody',
      labels: ['Inbox', 'zqlabel'],
      attachments: [{ name: 'zqfile.txt', content: 'zqtext' }],
    });
    const rig = await Rig.synced(provider, mailbox);
    const check = () => rig.finish(rig.app.commands.selfCheck());
    const healthy = await check();
    expect(healthy.flatMap(({ steps }) => steps).filter(({ status }) => status === 'failed')).toEqual([]);
    const request = provider === 'gmail' ? 'bv' : 'GetItem';
    rig.webmail.faults.add('moved-field', { times: Infinity, on: request });
    const broken = await check();
    expect(broken[1]!.steps).toContainEqual(
      expect.objectContaining({
        status: 'failed',
        remedy: expect.any(String),
        detail: expect.stringMatching(new RegExp(`${request}.* at \\S*\\[\\d`)),
      }),
    );
    const [{ id, threadId }] = mailbox.expected(provider).messages as any;
    const tokens = [
      ...rig.webmail.gmail.flatMap(({ token, ik }) => [token, ik]),
      ...rig.webmail.outlook.map(({ authorization }) => authorization.slice(-20)),
    ];
    for (const secret of ['zq', 'Zq', id, threadId, ...tokens])
      expect(JSON.stringify([healthy, broken])).not.toContain(secret);
  });
});

describe('Outlook', () => {
  it('syncs and follows changes while SyncFolderItems is refused', async () => {
    const rig = new Rig();
    const mailbox = mailboxOf(...topics(450));
    rig.signIn('outlook-personal', mailbox);
    rig.webmail.faults.add('refuse-sync', { times: Infinity });
    await rig.start();
    await rig.add('me@example.com');
    await rig.untilCurrent();
    mailbox.remove(mailbox.messages[3]!);
    mailbox.move(mailbox.messages[4]!, 'Work');
    await rig.catchUp();
    await expectCacheToEqual(rig, mailbox);
  });

  it('answers as stale with no tab, with a hint to open one', async () => {
    const rig = await Rig.synced('outlook', mailboxOf(...topics(2)));
    rig.tabsOpen = false;
    await rig.pass(3 * MINUTE);
    expect(await rig.call('search_emails')).toMatchObject({
      total: 2,
      sync_trust: [{ state: 'stale', hint: expect.stringContaining('tab') }],
    });
    rig.tabsOpen = true;
    await rig.untilCurrent();
  });
});

describe('several accounts', () => {
  it.each([1, 2, 3, 5, 8, 13, 21])(
    'never mix when slots and tabs change places at request %i',
    async (turn) => {
      const rig = new Rig();
      const kinds = ['gmail', 'gmail', 'outlook', 'outlook', 'outlook-personal'] as const;
      const mailboxes = kinds.map((_, index) => new Mailbox(`owner${index}@example.com`));
      mailboxes.forEach((mailbox, index) => {
        for (let count = 0; count < 110; count++)
          mailbox.addParsed({
            subject: `owner${index} ${count}`,
            text: `body${index}`,
            date: NOW - HOUR * (count + 1) - index,
          });
        rig.signIn(kinds[index]!, mailbox);
      });
      await rig.start();
      for (const { address } of mailboxes) await rig.add(address);
      const seen = { gmail: 0, outlook: 0 };
      rig.webmail.onRequest = ({ host }) => {
        const kind = host.includes('google') ? 'gmail' : 'outlook';
        const [one, other] = rig.webmail[kind];
        if (++seen[kind] === turn) rig.webmail.swap(one!, other!);
      };
      await rig.catchUp();
      for (const [index, { address }] of mailboxes.entries()) {
        expect((await rig.call('search_emails', { account: address, limit: 0 })).total).toBe(110);
        expect(
          (
            await rig.call('search_emails', {
              account: address,
              query: `subject:owner${index} body${index}`,
              limit: 0,
            })
          ).total,
        ).toBe(110);
      }
      expect(await rig.call('search_emails', { limit: 0 })).toMatchObject({
        total: 550,
        sync_trust: { length: 5 },
      });
    },
  );
});

it.each(PROVIDERS)('a poll of %s that a stop broke off is not taken for a fresh one', async (provider) => {
  const mailbox = mailboxOf(...topics(150));
  const rig = await Rig.synced(provider, mailbox);
  await rig.catchUp();
  const { source } = rig;
  const poll = source.poll.bind(source);
  let underWay = false;
  let stopped = false;
  source.poll = async (...args) => {
    if (!underWay) {
      const step = await poll(...args);
      underWay = !step.done;
      return step;
    }
    stopped = true;
    rig.stop();
    throw new Error('Stopped');
  };
  mailbox.addParsed({ subject: 'Before', date: rig.clock.now() });
  await rig.until(() => stopped);
  await rig.pass(10 * HOUR);
  mailbox.addParsed({ subject: 'After', date: rig.clock.now() });
  await rig.start();
  await rig.untilCurrent();
  expect((await rig.call('search_emails', { subject: 'After' })).total).toBe(1);
});
