import { describe, expect, it } from 'vitest';
import { NEWSLETTER, read, subjectsWith, unknownMarks } from './marks.ts';
import { HOUR, mailboxOf, PROVIDERS, Rig } from './rig.ts';

const MAIL = [
  NEWSLETTER,
  { subject: 'Robot', from: 'no-reply@shop.example.com', text: 'Sent.' },
  { subject: 'Person', from: 'nora@example.org', text: 'To unsubscribe, visit https://example.org/leave/7.' },
];

describe.each(PROVIDERS)('bulk mail in %s', (provider) => {
  it.each(['full', 'metadata'] as const)(
    'is known by its marks and not by its body, in %s mode',
    async (mode) => {
      const mailbox = mailboxOf(...MAIL);
      const rig = await Rig.synced(provider, mailbox, { mode });
      expect(await subjectsWith(rig, 'bulk')).toEqual(['Letter', 'Robot']);
      const lacksListId = provider === 'gmail' && mode === 'metadata';
      expect(await unknownMarks(rig, 'search_emails_metadata')).toEqual([lacksListId ? ['list_id'] : []]);
      if (mode === 'metadata') expect(rig.requests.filter(({ askedForBody }) => askedForBody)).toEqual([]);

      mailbox.addParsed({ ...NEWSLETTER, subject: 'Letter 2', date: rig.clock.now() });
      mailbox.setFlags(mailbox.messages[0]!, { starred: true });
      await rig.catchUp();
      expect(await subjectsWith(rig, 'bulk')).toEqual(['Letter', 'Letter 2', 'Robot']);
      const { message } = await rig.call('get_email_metadata', { message_id: await rig.idOf('Letter') });
      expect(Object.keys(message).join()).not.toMatch(/list|unsub|bulk|automatic/);
    },
  );

  it('gets its list id with completed headers, also when it arrives later', async () => {
    const mailbox = mailboxOf(...MAIL);
    const rig = await Rig.synced(provider, mailbox, { mode: 'metadata', completeHeaders: true });
    mailbox.addParsed({ ...NEWSLETTER, subject: 'Letter 2', date: rig.clock.now() });
    await rig.catchUp();
    const rows: any[] = await rig.app.accounts.all[0]!.cache.rows([0, 1, 2, 3]);
    expect(rows.flatMap(({ headers }) => headers.listId ?? [])).toEqual(
      Array(2).fill('letter.news.example.org'),
    );
    expect(await unknownMarks(rig, 'search_emails_metadata')).toEqual([[]]);
  });

  it.each(['full', 'compact'])(
    'has list_id and unsubscribe in the %s view, where there is one',
    async (view) => {
      const mailbox = mailboxOf(...MAIL, {
        subject: 'Offer',
        html: '<p>Shoes!</p><a href="https://t.example.com/c/1">Unsubscribe</a> | <a href="https://t.example.com/c/2">Shop</a>',
      });
      const rig = await Rig.synced(provider, mailbox);
      // A listing knows no list headers, and must not take them away.
      mailbox.move(mailbox.messages[0]!, 'Trash');
      await rig.catchUp();
      const letter = await read(rig, 'Letter', { view });
      expect(letter.list_id).toBe('letter.news.example.org');
      expect(letter.unsubscribe).toEqual(
        provider === 'gmail'
          ? undefined
          : ['mailto:leave@news.example.org', 'https://news.example.org/leave?u=7'],
      );
      expect((await read(rig, 'Offer', { view })).unsubscribe).toEqual(['https://t.example.com/c/1']);
      expect(Object.keys(await read(rig, 'Robot', { view })).join()).not.toMatch(
        /list_id|unsubscribe|invite/,
      );
    },
  );

  it('gives no sign-in link as a way to unsubscribe while masking is on', async () => {
    const link = 'https://news.example.org/login?token=Zk81xQp0aLm93TtY';
    const mail = {
      subject: 'Letter',
      text: `To unsubscribe: ${link}`,
      headers: { 'List-Unsubscribe': `<${link}>` },
    };
    const rig = await Rig.synced(provider, mailboxOf(mail));
    expect(JSON.stringify(await read(rig, 'Letter'))).not.toContain('Zk81x');
    await rig.setPolicy({ masking: false });
    await rig.untilCurrent();
    expect((await read(rig, 'Letter')).unsubscribe).toEqual([link]);
  });

  it('fits the smallest limit with the longest targets', async () => {
    const links = [1, 2, 3, 4].map((n) => `https://news.example.org/unsubscribe/${String(n).repeat(450)}`);
    const text = `${'Beans. '.repeat(3000)}\n${links.join('\n')}`;
    const rig = await Rig.synced(provider, mailboxOf({ subject: 'Letter', text }));
    const limit = { size: 8000, unit: 'characters' } as const;
    const answer = await rig.callAs({ limit }, 'read_message', { message_id: await rig.idOf('Letter') });
    expect(answer.length).toBeLessThanOrEqual(8000);
    expect(JSON.parse(answer).message.unsubscribe).toEqual(links.slice(0, 3));
  });
});

it("takes Gmail's tabs for marks, and follows a message that leaves its tab", async () => {
  const mailbox = mailboxOf({ subject: 'Sale', labels: ['Inbox', 'Category Promotions'] });
  const rig = await Rig.synced('gmail', mailbox, { mode: 'metadata' });
  expect(await subjectsWith(rig, 'bulk')).toEqual(['Sale']);
  mailbox.setLabels(mailbox.messages[0]!, ['Inbox']);
  await rig.catchUp();
  expect(await subjectsWith(rig, 'bulk')).toEqual([]);
});

it("reads Outlook's Precedence and Auto-Submitted", async () => {
  const rig = await Rig.synced(
    'outlook',
    mailboxOf(
      { subject: 'Away', headers: { 'Auto-Submitted': 'auto-replied' } },
      { subject: 'Digest', headers: { Precedence: 'bulk' } },
      { subject: 'Typed', headers: { 'Auto-Submitted': 'no', Precedence: 'first-class' } },
      {
        subject: 'Lunch',
        headers: { 'Auto-Submitted': 'auto-generated', Sender: 'calendar-notification@google.com' },
      },
    ),
  );
  expect(await subjectsWith(rig, 'bulk')).toEqual(['Away', 'Digest']);
});

it.each(['full', 'metadata'] as const)(
  'syncs in %s mode where Outlook refuses the transport headers, and says so',
  async (mode) => {
    const rig = new Rig();
    rig.signIn('outlook', mailboxOf(...MAIL));
    rig.webmail.faults.add('refuse-property', { times: Infinity, property: '0x007D' });
    await rig.start();
    await rig.add('me@example.com', { mode });
    await rig.untilCurrent();
    expect(rig.status).toMatchObject({ messages: 3, bodiesPending: 0 });
    expect(await subjectsWith(rig, 'bulk')).toEqual(['Robot']);
    expect(await unknownMarks(rig, 'search_emails_metadata')).toEqual([['bulk', 'list_id']]);
    rig.webmail.requests.length = 0;
    await rig.pass(HOUR / 4);
    expect(rig.requests.filter(({ kind }) => kind === 'GetItem')).toEqual([]);
  },
);
