import { describe, expect, it } from 'vitest';
import { expectCacheToEqual, listAll } from '../app/compare.ts';
import { HOUR, mailboxOf, MINUTE, NOW } from '../app/rig.ts';
import { Mailbox } from '../webmail/index.ts';
import { GmailAppRig } from './app-rig.ts';
import { costOfReplies, syncHarshly } from './harsh.ts';

const times = Infinity;
const topics = (count: number, fields: (index: number) => object = () => ({})) =>
  Array.from({ length: count }, (_, index) => ({
    subject: `Topic ${index}`,
    text: `Words ${index}`,
    ...fields(index),
  }));
const routeOf = async (rig) =>
  (await rig.finish(rig.app.commands.selfCheck()))[1].steps.find(({ name }) => name === 'Route in use');
const trustOf = async (rig) => (await rig.call('search_emails_metadata')).sync_trust[0];
const subjectsIn = async (rig) => (await rig.finish(listAll(rig))).map(({ subject }) => subject).sort();
const arrive = (rig, mailbox, subject, fields = {}) =>
  mailbox.addParsed({
    subject,
    text: 'Words zqsnippet',
    labels: ['Inbox', 'Unread'],
    date: rig.clock.now(),
    ...fields,
  });

describe('a harsh Gmail', () => {
  it('is synced with no lock-out, and its page is loaded seldom though the background restarts', async () => {
    const text = `Words ${'long '.repeat(3000)}ending`;
    const mailbox = mailboxOf(
      ...topics(320, (index) => (index < 2 ? { text, labels: index ? ['Inbox'] : ['Inbox', 'Unread'] } : {})),
    );
    const { rig } = await syncHarshly(mailbox);
    expect(rig.stops).toBeGreaterThan(1);
    // Two searches for accounts, and the first refusal.
    expect(rig.requests.filter(({ kind }) => kind === 'page')).toHaveLength(3);
    expect((await rig.call('search_emails', { query: 'ending' })).total).toBe(1);
    expect(await routeOf(rig)).toMatchObject({
      status: 'ok',
      detail: expect.stringContaining("through the tab with the page's own headers, in a search's frame"),
    });
  });

  it('gives its feed while no tab is open, and all its mail as soon as one is', async () => {
    const mailbox = mailboxOf(
      ...topics(6, (index) => ({ labels: index < 2 ? ['Inbox', 'Unread'] : ['Work'] })),
    );
    const rig = await GmailAppRig.added(mailbox, {}, (each) => {
      each.webmail.harsh = true;
      each.tabsOpen = false;
    });
    await rig.pass(5 * HOUR);
    expect((await rig.call('search_emails', { query: 'words' })).total).toBe(2);
    expect(await trustOf(rig)).toMatchObject({ state: 'stale', hint: expect.stringContaining('in a tab') });
    expect((await rig.during(() => rig.pass(2 * HOUR))).bytes).toBeLessThan(3_500_000);
    rig.tabsOpen = true;
    await rig.until(() => rig.status.state === 'current', 2 * MINUTE);
    await expectCacheToEqual(rig, mailbox);
  });
});

describe('when no list can be had', () => {
  async function unlisted(policy = {}) {
    const mailbox = mailboxOf(...topics(3, () => ({ labels: ['Inbox', 'Unread'] })), {
      subject: 'Topic to myself',
      text: 'Words',
      labels: ['Inbox', 'Sent', 'Unread'],
    });
    const rig = await GmailAppRig.added(mailbox, policy);
    await rig.untilCurrent();
    const fault = rig.webmail.faults.add('refuse-request', { on: ['bv', 's', 'fd'], times });
    return { rig, mailbox, fault };
  }

  it('the feed adds unread mail, nothing is removed, and the cache is whole again afterwards', async () => {
    const { rig, mailbox, fault } = await unlisted();
    const before = await subjectsIn(rig);
    mailbox.remove(mailbox.messages[0]);
    arrive(rig, mailbox, 'Topic 1', { threadKey: undefined, inReplyTo: mailbox.messages[0].messageId });
    arrive(rig, mailbox, 'Topic sent', { labels: ['Inbox', 'Sent', 'Unread'] });
    arrive(rig, mailbox, 'Topic read', { labels: ['Inbox'] });
    const brief = arrive(rig, mailbox, 'Topic brief');
    await rig.pass(5 * MINUTE);
    mailbox.remove(brief);
    rig.sessionStorage = '{}';
    await rig.start();
    await rig.pass(10 * MINUTE);

    expect(await subjectsIn(rig)).toEqual([...before, 'Topic 1', 'Topic sent', 'Topic brief'].sort());
    const trust = await trustOf(rig);
    expect(trust).toMatchObject({ state: 'stale', hint: expect.stringContaining('only the newest unread') });
    expect(Date.parse(trust.complete_since)).toBeGreaterThan(NOW);
    expect(await routeOf(rig)).toMatchObject({
      status: 'warning',
      detail: expect.stringContaining('Only the feed'),
    });

    fault.clear();
    await rig.untilCurrent();
    await expectCacheToEqual(rig, mailbox);
  });

  it('metadata mode asks for no body, and stores no snippet', async () => {
    const { rig, mailbox } = await unlisted({ mode: 'metadata' });
    arrive(rig, mailbox, 'Topic new');
    await rig.pass(10 * MINUTE);
    expect(await subjectsIn(rig)).toContain('Topic new');
    expect(rig.requests.filter(({ askedForBody }) => askedForBody)).toEqual([]);
    const { cache } = rig.app.accounts.all[0];
    const rows = await rig.finish(cache.rows(cache.columns.zones.select({})));
    expect(JSON.stringify([rows, cache.state, rig.sessionStorage])).not.toContain('zqsnippet');
  });

  it.each([
    [{ kind: 'folder', value: 'Medical' }, { labels: ['Inbox', 'Unread', 'Medical'] }],
    [{ kind: 'address', value: 'doctor@example.org' }, { cc: 'doctor@example.org' }],
  ])('mail that the rule %j might hide never shows', async (rule, fields) => {
    const { rig, mailbox, fault } = await unlisted({ rules: [rule] });
    const secret = arrive(rig, mailbox, 'Topic secret', fields);
    await rig.pass(10 * MINUTE);
    expect(await subjectsIn(rig)).toHaveLength(4);
    expect(await trustOf(rig)).toMatchObject({
      state: 'stale',
      hint: expect.stringContaining('hiding rules'),
    });
    fault.clear();
    await rig.untilCurrent();
    await expectCacheToEqual(rig, mailbox, (message) => (message === secret ? 'withheld' : 'shown'));
  });

  it('a rule that is made meanwhile takes back what the feed gave', async () => {
    const { rig, mailbox } = await unlisted();
    arrive(rig, mailbox, 'Topic secret', { labels: ['Inbox', 'Unread', 'Medical'] });
    await rig.pass(10 * MINUTE);
    expect(await subjectsIn(rig)).toContain('Topic secret');
    await rig.finish(rig.setPolicy({ rules: [{ kind: 'folder', value: 'Medical' }] }));
    expect(await subjectsIn(rig)).toHaveLength(4);
    await rig.pass(2 * MINUTE);
    expect(await subjectsIn(rig)).toHaveLength(4);
  });
});

describe('when no thread can be had', () => {
  const thread = () =>
    mailboxOf(
      ...topics(4, (index) => ({
        threadKey: 'one',
        cc: 'Ada <ada@example.org>',
        labels: index === 2 ? ['Inbox', 'Unread'] : ['Inbox'],
        attachments: [{ name: 'note.txt', type: 'text/plain', content: `File ${index}` }],
      })),
    );
  const withoutFd = (mailbox, on) =>
    GmailAppRig.added(mailbox, {}, ({ webmail }) => {
      webmail.faults.add('refuse-request', { on, times });
      webmail.faults.add('raw-marks-read', { times });
    });

  it('messages come one by one, with their files, and unread mail stays unread', async () => {
    const mailbox = thread();
    const rig = await withoutFd(mailbox, 'fd');
    await rig.untilCurrent();
    await expectCacheToEqual(rig, mailbox);
    expect(mailbox.messages.map(({ unread }) => unread)).toEqual([false, false, true, false]);
    expect((await rig.call('search_emails', { query: 'cc:ada', group: 'message' })).total).toBe(4);
    for (const index of [1, 3]) {
      const id = await rig.idOf(`Topic ${index}`);
      const read = await rig.call('read_attachment', { attachment_ids: [`a${id.slice(1)}-1`] });
      expect(JSON.stringify(read)).toContain(`File ${index}`);
    }
    expect((await routeOf(rig)).detail).toContain('one by one');
  });

  it('and no conversation either, unread mail waits, and the account says so', async () => {
    const mailbox = thread();
    const rig = await withoutFd(mailbox, ['fd', 'cv']);
    await rig.pass(10 * MINUTE);
    expect(mailbox.messages[2].unread).toBe(true);
    expect(await trustOf(rig)).toMatchObject({
      state: expect.not.stringMatching('current'),
      bodies_pending: 1,
    });
    rig.webmail.faults.clear();
    await rig.untilCurrent();
    await expectCacheToEqual(rig, mailbox);
  });
});

it('a lock-out in the middle of a call keeps what came before it, and nothing more is sent', async () => {
  const rig = await GmailAppRig.added(mailboxOf(...topics(20)));
  const fault = rig.webmail.faults.add('locked-out', { on: 'fd', after: 2 });
  await rig.until(() => fault.hits > 0);
  expect((await rig.during(() => rig.pass(55 * MINUTE))).kinds).toEqual([]);
  expect(await trustOf(rig)).toMatchObject({ state: 'error', bodies_pending: 10 });
  await rig.untilCurrent();
});

it('a new reply in a long thread is fetched alone, with its sender and its list', async () => {
  const mailbox = mailboxOf();
  const fields = { from: 'Ada <ada@example.org>', listId: '<talk.example.org>' };
  const { rig, byKind } = await costOfReplies(mailbox, 12, fields);
  expect(byKind.fd).toBeLessThan(23 * 44_000);
  const query = 'from:Ada list:talk.example.org lorem';
  expect((await rig.call('search_emails', { query, group: 'message', limit: 0 })).total).toBe(12);
});

describe('several accounts', () => {
  async function two(prepare?) {
    const rig = new GmailAppRig();
    const mailboxes = [new Mailbox('first@example.com'), mailboxOf(...topics(2))];
    const [first, second] = mailboxes.map((mailbox) => rig.webmail.addGmail(mailbox));
    rig.tabsOpen = false;
    prepare?.(first);
    await rig.start();
    await rig.add('me@example.com');
    await rig.untilCurrent();
    return { rig, first, second };
  }

  async function restartBrowser(rig) {
    rig.sessionStorage = '{}';
    await rig.start();
  }

  it.each([
    ['is signed out', (account) => account.signOut()],
    ['has no Gmail', (account) => (account.hasGmail = false)],
  ])('the second is found and synced where the first %s', async (_, prepare) => {
    const { rig, second } = await two(prepare);
    expect((await rig.app.commands.status()).found).toEqual([]);
    await restartBrowser(rig);
    arrive(rig, second.mailbox, 'Topic new');
    await rig.catchUp();
    await expectCacheToEqual(rig, second.mailbox);
  });

  it('one whose requests hang does not hold up the other', async () => {
    const { rig, first, second } = await two();
    await rig.add(first.mailbox.address);
    await rig.untilCurrent();
    const hang = rig.webmail.faults.add('hold', {
      account: first.mailbox.address,
      times,
      until: () => new Promise(() => {}),
    });
    await restartBrowser(rig);
    arrive(rig, second.mailbox, 'Topic new');
    await rig.pass(3 * MINUTE);
    expect(hang.hits).toBeGreaterThan(0);
    expect(rig.statuses.find(({ address }) => address === 'me@example.com')).toMatchObject({
      state: 'current',
      messages: 3,
    });
  });

  it('one that is signed out is looked for cheaply, and found again', async () => {
    const { rig, second } = await two();
    second.signOut();
    await rig.pass(10 * MINUTE);
    const { requests } = await rig.during(() => rig.pass(2 * HOUR));
    expect(rig.status.state).toBe('signed_out');
    expect(requests.filter(({ status }) => status === 200)).toHaveLength(2);
    expect(requests.length).toBeLessThan(35);
    second.signIn();
    await rig.until(() => rig.status.state === 'current', 6 * MINUTE);
  });
});

describe('hiding, where parts of Gmail fail', () => {
  const rules = [{ kind: 'folder', value: 'Medical' }];

  it('follows a renamed label when no list names any', async () => {
    const mailbox = mailboxOf(...topics(4, (index) => ({ labels: [index < 3 ? 'Other' : 'Inbox'] })));
    const rig = await GmailAppRig.added(mailbox, { rules });
    await rig.catchUp();
    rig.webmail.faults.add('no-labels', { times, on: 'bv' });
    mailbox.renameFolder('Other', 'Medical');
    await rig.catchUp();
    expect(await subjectsIn(rig)).toEqual(['Topic 3']);
  });

  it('is left to a sweep when a label cannot be listed', async () => {
    const mailbox = mailboxOf(...topics(300));
    mailbox.createFolder('Medical');
    const rig = await GmailAppRig.added(mailbox, { rules, mode: 'metadata' });
    await rig.catchUp();
    const { handle } = rig.webmail;
    let refused = 0;
    rig.webmail.handle = async (request) =>
      String(request.body).includes('in:^x_') && ++refused
        ? { status: 500, headers: {}, body: new Uint8Array() }
        : handle.call(rig.webmail, request);
    for (const message of mailbox.messages.slice(0, 150)) mailbox.move(message, 'Medical');
    await rig.catchUp();
    expect([refused > 0, rig.status.messages]).toEqual([true, 150]);
  });
});

it('reads older mail one by one while newer mail has to stay unread', async () => {
  const mailbox = mailboxOf(
    ...topics(30, (index) => ({ labels: index < 20 ? ['Inbox'] : ['Inbox', 'Unread'] })),
  );
  const rig = await GmailAppRig.added(mailbox, {}, (each) =>
    each.webmail.faults.add('refuse-request', { times, on: ['fd', 'cv'] }),
  );
  await rig.pass(HOUR);
  expect([rig.status.bodiesPending, rig.status.state]).toEqual([10, 'stale']);
});
