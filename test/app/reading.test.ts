import { beforeAll, describe, expect, it } from 'vitest';
import { HOUR, mailboxOf, NOW, PROVIDERS, Rig } from './rig.ts';

const ADA = 'Ada Byron <ada@example.org>';
const BO = 'Bo Lind <bo@example.net>';
const HEADER_KEYS =
  'account id thread_id folders keywords received_at sent_at subject from to cc bcc reply_to rfc_message_id in_reply_to references size has_attachment'.split(
    ' ',
  );
const outlookQuote = (from: string, text: string) =>
  `From: ${from}\nSent: Monday, March 2, 2026 9:00 AM\nTo: me@example.com\nSubject: Roof\n\n${text}`;

const mail = () =>
  mailboxOf(
    {
      subject: 'Plan',
      messageId: '<a@x>',
      from: ADA,
      cc: BO,
      text: 'First words.\n\nOn 1 March 2026, Cy <cy@example.org> wrote:\n> Lost history',
      labels: ['Inbox', 'Starred', 'Unread'],
    },
    {
      subject: 'Re: Plan',
      messageId: '<b@x>',
      inReplyTo: '<a@x>',
      from: 'me@example.com',
      to: ADA,
      text: 'Second words.\n\nOn 2 March 2026, Ada Byron <ada@example.org> wrote:\n> First words.',
      labels: ['Sent'],
    },
    {
      subject: 'Re: Plan',
      messageId: '<c@x>',
      inReplyTo: '<b@x>',
      references: ['<a@x>', '<b@x>'],
      from: ADA,
      cc: BO,
      replyTo: 'desk@example.org',
      text: 'Third <b> words.\n\n-- \nAda Byron\nAnalyst',
    },
    { subject: 'Hidden', html: '<p>Seen</p><p style="display:none">Unseen order</p>' },
    { subject: 'Emoji', text: 'a😀b😀c ü € "quoted"' },
    { subject: 'Re: Orphan', inReplyTo: '<gone@x>', text: 'An answer.' },
    { subject: 'Roof', messageId: '<r1@x>', from: ADA, text: 'The roof leaks.' },
    {
      subject: 'RE: Roof',
      messageId: '<r2@x>',
      inReplyTo: '<r1@x>',
      from: BO,
      text: `Noted.\n\n${outlookQuote(ADA, 'The roof leaks.')}`,
    },
    {
      subject: 'RE: Roof',
      messageId: '<r3@x>',
      inReplyTo: '<r2@x>',
      from: BO,
      text: `Agreed.\n\n${outlookQuote('Cy Roofer <cy@example.org>', 'It costs 900.')}`,
    },
    {
      subject: 'Files',
      text: 'Attached.',
      attachments: [
        { name: 'a.csv', type: 'text/csv', content: 'item,sum\npens,4😀2' },
        {
          name: 'b.bin',
          type: 'application/octet-stream',
          content: new Uint8Array([0, 1, 2, 255, 0, 254]),
        },
      ],
    },
    ...Array.from({ length: 25 }, (_, index) => ({
      subject: index ? 'Re: Many' : 'Many',
      messageId: `<m${index}@x>`,
      inReplyTo: index ? `<m${index - 1}@x>` : undefined,
      text: `Number ${index}`,
    })),
  );

describe.each(PROVIDERS)('reading %s', (provider) => {
  let rig: Rig;
  const mailbox = mail();
  const read = async (message_id: string, args = {}) =>
    (await rig.call('read_message', { message_id, ...args })).message;
  const thread = async (args: object) => (await rig.call('read_thread', args)).threads[0].thread;

  beforeAll(async () => {
    mailbox.createFolder('Projects/Empty');
    rig = await Rig.synced(provider, mailbox);
  });

  it('lists folders with roles and counts, empty ones too', async () => {
    const { accounts, sync_trust } = await rig.call('list_folders', { account: ' ME@example.com' });
    expect(accounts).toMatchObject([{ account: 'me@example.com', provider, mode: 'full' }]);
    expect(accounts[0].folders).toContainEqual({ path: 'Inbox', role: 'inbox', total: 34, unread: 1 });
    expect(accounts[0].folders).toContainEqual({ path: 'Projects/Empty', role: null, total: 0, unread: 0 });
    expect(sync_trust).toMatchObject([
      { account: 'me@example.com', mode: 'full', state: 'current', complete_since: null, bodies_pending: 0 },
    ]);
    expect(sync_trust[0]).not.toHaveProperty('hint');
    expect(sync_trust[0]).not.toHaveProperty('rules_active');
  });

  it('gives exactly the header record, by id or Message-ID', async () => {
    const { message } = await rig.call('get_email_metadata', { message_id: '<a@x>' });
    expect(Object.keys(message)).toEqual(HEADER_KEYS);
    expect(message).toMatchObject({
      subject: 'Plan',
      from: ADA,
      to: ['me@example.com'],
      cc: [BO],
      bcc: [],
      folders: ['Inbox'],
      keywords: ['$flagged'],
      in_reply_to: null,
      has_attachment: false,
    });
    expect(message.received_at).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d$/);
    expect(Date.parse(message.received_at)).toBe(NOW - 30 * 24 * HOUR);
    expect(message.size === null).toBe(provider === 'gmail');
    expect((await rig.call('get_email_metadata', { message_id: message.id })).message).toEqual(message);
    const { threads } = await rig.call('get_thread_metadata', { thread_id: message.thread_id });
    expect(threads[0].thread.messages.map(Object.keys)).toEqual([HEADER_KEYS, HEADER_KEYS, HEADER_KEYS]);
  });

  it('puts trust, statuses and lengths before the text, in one compact block', async () => {
    const result = await rig.callRaw('read_thread', { message_id: '<a@x>' });
    const [{ text }] = result.content;
    expect(Object.keys(result)).toEqual(['content']);
    expect(text).toBe(JSON.stringify(JSON.parse(text)));
    const order = [
      'thread_chars',
      'sync_trust',
      'thread_content_status',
      'messages',
      'body_content_status',
      'body_total_chars',
      'body',
    ];
    const places = order.map((key) => text.indexOf(`"${key}":`));
    expect(places).toEqual(places.toSorted((a, b) => a - b));
    expect(JSON.parse(text).thread_chars).toEqual([JSON.stringify(JSON.parse(text).threads[0]).length]);
  });

  it('names what a body leaves out, and gives it on request', async () => {
    expect(await read('<b@x>')).toMatchObject({
      body: 'Second words.',
      body_content_status: 'partial',
      body_omissions: ['quoted_text'],
      quoted_included: false,
      body_next_offset: null,
    });
    expect(await read('<b@x>', { include_quoted: true })).toMatchObject({
      body: expect.stringContaining('> First words.'),
      body_content_status: 'complete',
      body_omissions: [],
      quoted_included: true,
    });
    expect(await read('<c@x>')).toMatchObject({
      body: 'Third <b> words.',
      body_omissions: ['signature'],
      web_url: expect.stringMatching(/^https:/),
    });
    expect(await read(await rig.idOf('Hidden'))).toMatchObject({
      body: 'Seen',
      body_omissions: ['hidden_text'],
    });
  });

  it('counts ranges in code points', async () => {
    const id = await rig.idOf('Emoji');
    expect(await read(id, { body_offset: 1, max_body_chars: 3 })).toMatchObject({
      body: '😀b😀',
      body_total_chars: 18,
      body_next_offset: 4,
      body_omissions: ['outside_range'],
    });
    expect((await rig.call('read_message', { message_id: id, body_offset: 19 })).error).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining('body_offset'),
    });
  });

  it('reads a thread oldest first, and keeps only the first quote', async () => {
    const found = await thread({ thread_id: '<c@x>' });
    expect(found).toMatchObject({
      subject: 'Plan',
      message_count: 3,
      omitted_message_count: 0,
      thread_content_status: 'complete',
      thread_omissions: [],
    });
    expect(found.messages.map((message: any) => message.body)).toEqual([
      expect.stringContaining('> Lost history'),
      'Second words.',
      'Third <b> words.',
    ]);
    expect(found.messages.map((message: any) => message.quoted_included)).toEqual([true, false, false]);
    expect(found.messages[2]).not.toHaveProperty('references');
    expect(found.messages[2]).not.toHaveProperty('bcc');
    const cut = await thread({ message_id: '<a@x>', max_messages: 2, max_body_chars: 6 });
    expect(cut.messages[0]).toMatchObject({ body: 'Second', quoted_included: false, body_next_offset: 6 });
  });

  it('keeps an Outlook block whose sender wrote nothing earlier', async () => {
    const [, second, third] = (await thread({ message_id: '<r1@x>' })).messages;
    expect(second.body).toBe('Noted.');
    expect(third).toMatchObject({ body: expect.stringContaining('It costs 900.'), quoted_included: true });
    expect((await read('<r3@x>')).body).toBe('Agreed.');
  });

  it('pages back through a long thread', async () => {
    const newest = await thread({ message_id: '<m0@x>' });
    expect(newest).toMatchObject({
      message_count: 25,
      omitted_message_count: 5,
      thread_content_status: 'partial',
      thread_omissions: ['older_messages'],
    });
    const oldest = await thread({ message_id: '<m0@x>', before_message_id: newest.messages[0].id });
    expect(oldest.thread_omissions).toEqual(['newer_messages']);
    expect([...oldest.messages, ...newest.messages].map((message) => message.body)).toEqual(
      Array.from({ length: 25 }, (_, index) => `Number ${index}`),
    );
    expect(
      (await rig.call('read_thread', { message_id: '<a@x>', before_message_id: '<m3@x>' })).error.code,
    ).toBe('invalid_input');
  });

  it('says when a thread answers mail that it does not have', async () => {
    expect((await thread({ message_id: await rig.idOf('Re: Orphan') })).thread_omissions).toEqual([
      'ancestors_not_mirrored',
    ]);
  });

  it('keeps a failure in its own entry of a batch, and throws a single one', async () => {
    const { threads } = await rig.call('read_thread', {
      message_ids: ['<b@x>', 'nope', '<b@x>', '<r1@x>', '<a@x>'],
    });
    expect(threads).toMatchObject([
      { requested_id: '<b@x>', thread: { subject: 'Plan' } },
      { requested_id: 'nope', error: { code: 'not_found' } },
      { requested_id: '<r1@x>', thread: { subject: 'Roof' } },
      { requested_id: '<a@x>', same_thread_as: '<b@x>' },
    ]);
    const single = await rig.callRaw('read_thread', { message_id: 'nope' });
    expect(single.isError).toBe(true);
    expect(Object.keys(JSON.parse(single.content[0].text).error)).toEqual(['code', 'message', 'hint']);
    expect((await rig.call('list_folders', { account: 'who@example.com' })).error.code).toBe('not_found');
    expect((await rig.call('read_message', { message_id: threads[0].thread.thread_id })).error.code).toBe(
      'invalid_input',
    );
  });

  it('reads attachments in order, by range and as bytes, and caches their text', async () => {
    const [csv, binary] = (await read(await rig.idOf('Files'))).attachments;
    expect(csv).toMatchObject({
      filename: 'a.csv',
      content_type: expect.stringContaining('text/csv'),
      inline: false,
    });
    const { attachments } = await rig.call('read_attachment', {
      attachment_ids: [binary.attachment_id, 'nope', csv.attachment_id],
    });
    expect(attachments).toMatchObject([
      { requested_id: binary.attachment_id, content_status: 'unavailable', reason: expect.any(String) },
      { error: { code: 'not_found' } },
      {
        filename: 'a.csv',
        content_status: 'complete',
        total_chars: 17,
        next_offset: null,
        text: 'item,sum\npens,4😀2',
      },
    ]);
    const bytes = await rig.call('read_attachment', {
      attachment_ids: [binary.attachment_id],
      format: 'base64',
    });
    expect([...Buffer.from(bytes.attachments[0].text, 'base64')]).toEqual([0, 1, 2, 255, 0, 254]);
    await rig.start();
    const downloads = () => rig.requests.filter(({ kind }) => /attachment/i.test(kind)).length;
    const before = downloads();
    const range = await rig.call('read_attachment', {
      attachment_ids: [csv.attachment_id],
      offset: 14,
      max_chars: 2,
    });
    expect(range.attachments[0]).toMatchObject({
      text: '4😀',
      next_offset: 16,
      content_status: 'partial',
      omissions: ['outside_range'],
    });
    expect(downloads()).toBe(before);
    expect(
      (await rig.call('read_attachment', { attachment_ids: [`${csv.attachment_id}9`] })).error.code,
    ).toBe('not_found');
  });

  it('drafts without touching the mailbox, and saves only where allowed', async () => {
    const args = { message_id: '<c@x>', body: 'Yes <b>', reply_all: true };
    const { draft, saved } = await rig.call('draft_reply', args);
    expect(saved).toBe(false);
    expect(draft).toMatchObject({
      from: 'me@example.com',
      to: ['desk@example.org'],
      cc: [BO],
      subject: 'Re: Plan',
      in_reply_to: '<c@x>',
      references: ['<a@x>', '<b@x>', '<c@x>'],
      html: null,
      web_url: null,
    });
    expect(draft.text).toMatch(/^Yes <b>\n[^]*> Third <b> words\.[^]*> Analyst/);
    expect((await rig.call('draft_reply', { ...args, save: true })).error.code).toBe('not_permitted');
    expect(mailbox.drafts).toHaveLength(0);

    await rig.setPolicy({ allowDrafts: true });
    expect(await rig.call('draft_reply', { ...args, save: true })).toMatchObject({ saved: true });
    expect(mailbox.drafts).toMatchObject([
      { inReplyTo: '<c@x>', html: expect.stringMatching(/Yes &lt;b&gt;[^]*Third &lt;b&gt; words/) },
    ]);
    expect(mailbox.drafts[0]!.thread).toBe(mailbox.get('<c@x>')!.thread);
    await rig.call('list_folders', { refresh: true });
    expect((await thread({ message_id: '<a@x>' })).messages.at(-1).keywords).toContain('$draft');
  });

  it('never repeats a save whose reply is lost', async () => {
    const before = mailbox.drafts.length;
    rig.webmail.faults.add('lost-reply');
    const answer = await rig.call('draft_reply', { message_id: '<r1@x>', body: 'Hm', save: true });
    // Gmail's draft has an id of our choosing, by which it can be looked for.
    const uncertain = { code: 'provider_unavailable', hint: expect.stringContaining('may have been saved') };
    expect(answer).toMatchObject(provider === 'gmail' ? { saved: true } : { error: uncertain });
    await rig.catchUp();
    expect(mailbox.drafts).toHaveLength(before + 1);
    expect(mailbox.sent).toEqual([]);
  });

  it('keeps ids through a move, a restart and a fresh sync', async () => {
    const { id, thread_id } = await read('<r2@x>');
    mailbox.move(mailbox.get('<r2@x>')!, 'Projects');
    expect(await read(id, { refresh: true })).toMatchObject({
      id,
      thread_id,
      folders: expect.arrayContaining(['Projects']),
    });
    rig.stop();
    rig = await Rig.synced(provider, mailbox);
    expect(await read(id)).toMatchObject({ id, thread_id, body: 'Noted.' });
  });
});
