import { beforeAll, describe, expect, it } from 'vitest';
import { mailboxOf, MINUTE, NOW, PROVIDERS, Rig } from './rig.ts';

const [ANN, BO] = ['Ann Lee <ann@example.org>', 'Bo Lind <bo@example.org>'];
const quote = Array.from({ length: 8 }, (_, i) => `> Point ${i}`).join('\n');
const START = NOW - 1000 * MINUTE;
const inThread = (n: number) => ({
  subject: n ? 'Re: Plan' : 'Plan',
  messageId: `${n}@x`,
  inReplyTo: n ? `${n - 1}@x` : undefined,
  date: START + n * MINUTE,
});

describe.each(PROVIDERS)('the compact view of %s', (kind) => {
  let rig: Rig;
  const call = async (tool: string, args: object) =>
    JSON.parse(await rig.callAs({ view: 'compact' }, tool, args));
  const rowOf = async (subject: string, tool = 'search_emails') => (await call(tool, { subject })).results[0];

  beforeAll(async () => {
    const mailbox = mailboxOf(
      {
        ...inThread(0),
        from: ANN,
        to: BO,
        cc: 'me@example.com',
        text: `Here is the plan.\n${quote.replaceAll('> ', '')}`,
      },
      { ...inThread(1), from: BO, to: ANN, cc: 'me@example.com', text: `Ann wrote:\n${quote}\n\nAgreed.` },
      { ...inThread(2), from: 'Ann Lee <ann@evil.example>', to: ANN, text: 'Pay me.' },
      {
        subject: 'Signed',
        from: ANN,
        text: 'Hello',
        attachments: [{ name: 'signature.asc', type: 'application/pgp-signature', content: 'x' }],
      },
      {
        subject: 'Party',
        from: BO,
        to: 'a@x.example, b@x.example',
        cc: 'c@x.example, d@x.example, me@example.com',
        html: `<a href="https://t.example.com/${'x'.repeat(200)}">Say yes</a>`,
        attachments: [{ name: 'map.pdf', type: 'application/pdf', content: 'x' }],
        labels: ['Inbox', 'Unread', 'Starred'],
      },
    );
    rig = await Rig.synced(kind, mailbox);
  });

  it('gives a row only what tells something', async () => {
    const { id, received_at } = (await rig.call('search_emails', { subject: 'Signed' })).results[0];
    expect(await rowOf('Signed')).toEqual({
      id,
      received_at,
      from: ANN,
      subject: 'Signed',
      snippet: 'Hello',
      flags: [],
      folders: ['Inbox'],
    });
    expect(await rowOf('Party')).toMatchObject({
      flags: ['unread', 'starred', 'attachment'],
      to: ['a@x.example', 'b@x.example'],
      cc_omitted: 3,
      attachments: [{ filename: 'map.pdf' }],
      snippet: 'Say yes',
    });
  });

  it('names the folders that most rows share once', async () => {
    const { usual_folders, results } = await call('search_emails', {});
    expect([usual_folders, results.filter((row: any) => row.folders)]).toEqual([['Inbox'], []]);
  });

  it('tells the metadata tool nothing of files but has_attachment', async () => {
    const { has_attachment } = (await rig.call('search_emails_metadata', { subject: 'Signed' })).results[0];
    const row = await rowOf('Signed', 'search_emails_metadata');
    expect([row.flags.includes('attachment'), row.snippet, row.attachments]).toEqual([
      has_attachment,
      undefined,
      undefined,
    ]);
  });

  it('names the people of a thread once, but never two of them alike', async () => {
    const [{ thread }] = (await call('read_thread', { message_id: '<0@x>' })).threads;
    expect(thread.people).toEqual({ 'Bo Lind': 'bo@example.org' });
    expect(thread.messages.map(({ from, to, cc, subject }: any) => ({ from, to, cc, subject }))).toEqual([
      { from: ANN, to: ['Bo Lind'], cc: ['me@example.com'] },
      { from: 'Bo Lind', to: [ANN] },
      { from: 'Ann Lee <ann@evil.example>', cc: [] },
    ]);
    expect(thread.messages[1]).toMatchObject({
      body: 'Ann wrote:\n> […]\n> Point 5\n> Point 6\n> Point 7\n\nAgreed.',
      body_omissions: ['quotes_shortened'],
    });
  });

  it('has the whole of a shortened link in the full view', async () => {
    const message_id = (await rowOf('Party')).id;
    expect((await call('read_message', { message_id })).message).toMatchObject({
      body: 'Say yes <t.example.com/…>',
      body_omissions: ['links_shortened'],
      cc: ['c@x.example', 'd@x.example', 'me@example.com'],
    });
    expect(await call('read_message', { message_id, view: 'full' })).toEqual(
      await rig.call('read_message', { message_id }),
    );
  });

  it('gives a draft without its quote', async () => {
    const { draft } = await call('draft_reply', { message_id: '<0@x>', body: 'Good.' });
    expect(draft).toMatchObject({
      to: [ANN],
      subject: 'Re: Plan',
      text: 'Good.',
      omissions: ['quoted_text'],
    });
  });

  it.each(['read_thread', 'get_thread_metadata'])('%s leaves out what came before `after`', async (tool) => {
    const from = async (time: number) =>
      (await call(tool, { message_id: '<0@x>', after: new Date(time).toISOString() })).threads[0].thread;
    expect(await from(START + MINUTE)).toMatchObject({
      omitted_message_count: 1,
      thread_omissions: ['older_messages'],
      messages: [{}, {}],
    });
    expect(await from(NOW)).toMatchObject({ subject: 'Re: Plan', omitted_message_count: 3, messages: [] });
    expect((await call(tool, { message_ids: ['<0@x>'], after: 'soon' })).error.code).toBe('invalid_input');
  });
});

it('gives a reply the same length before and after sync has come to its parent', async () => {
  const fillers = Array.from({ length: 120 }, (_, i) => ({ subject: `Filler ${i}`, date: START + 1000 + i }));
  const mailbox = mailboxOf({ ...inThread(0), text: quote.replaceAll('> ', '') }, ...fillers, {
    ...inThread(1),
    text: `${quote}\n\nAgreed.\n\n${quote}\n\nAnd again.`,
  });
  const rig = await Rig.synced('outlook', mailbox, { mode: 'metadata' });
  await rig.setPolicy({ mode: 'full' });
  const read = async () =>
    JSON.parse(await rig.callAs({ view: 'compact' }, 'read_message', { message_id: '<1@x>' }));
  const early = await read();
  await rig.untilCurrent();
  expect(early.sync_trust[0].bodies_pending).toBeGreaterThan(0);
  expect([early.message.body, early.message.body_omissions]).toEqual([
    (await read()).message.body,
    ['quotes_shortened'],
  ]);
});
