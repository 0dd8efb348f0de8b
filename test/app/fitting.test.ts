import { describe, expect, it } from 'vitest';
import { jsonResult } from '../../shared/result.ts';
import { fitResult, parseCall } from '../../shared/tools/index.ts';
import { checkFitting } from './fitting.ts';
import { mailboxOf, Rig } from './rig.ts';

const SMALLEST = { limit: { size: 8000, unit: 'characters' } } as const;

async function fitted(rig: Rig, tool: string, args: object) {
  const text = await rig.callAs(SMALLEST, tool, args);
  expect(text.length).toBeLessThanOrEqual(8000);
  return JSON.parse(text);
}

it('each result fits, and going on from it gives exactly the whole', () => checkFitting(11, 6));

describe('a result that is cut', () => {
  it('drops old messages before it cuts a body, and logs only what the agent got', async () => {
    const mails = [0, 1, 2, 3].map((n) => ({
      subject: n ? 'Re: Plan' : 'Plan',
      messageId: `${n}@x`,
      inReplyTo: n ? '0@x' : undefined,
      text: 'word '.repeat(500),
    }));
    const rig = await Rig.synced('outlook', mailboxOf(...mails));
    const { cut_to_fit, threads, thread_chars } = await fitted(rig, 'read_thread', { message_id: '<0@x>' });
    expect([cut_to_fit, thread_chars]).toEqual([true, [JSON.stringify(threads[0]).length]]);
    expect(threads[0].thread).toMatchObject({
      omitted_message_count: 2,
      thread_content_status: 'partial',
      thread_omissions: ['older_messages'],
      messages: [2, 3].map((n) => ({ rfc_message_id: `<${n}@x>`, body_content_status: 'complete' })),
    });
    const [{ messageIds }] = await rig.app.commands.activity(1);
    expect(messageIds).toEqual(threads[0].thread.messages.map(({ id }: any) => id));
  });

  it('leaves a saved draft whole, and says that the returned one is not', async () => {
    const mailbox = mailboxOf({ subject: 'Plan', messageId: 'a@x', text: `${'word '.repeat(5000)}The end` });
    const rig = await Rig.synced('gmail', mailbox, { allowDrafts: true });
    const result = await fitted(rig, 'draft_reply', {
      message_id: '<a@x>',
      body: '<b>Yes</b>',
      body_format: 'html',
      save: true,
    });
    expect(result).toMatchObject({
      cut_to_fit: true,
      saved: true,
      warnings: [expect.stringMatching(/quote/)],
    });
    expect([result.draft.text.slice(0, 3), result.draft.html.slice(0, 10)]).toEqual(['Yes', '<b>Yes</b>']);
    expect(mailbox.drafts).toMatchObject([{ html: expect.stringContaining('The end') }]);
  });

  it('shortens endless headers, warnings and errors', async () => {
    const long = '"'.repeat(9000);
    const from = { name: long, address: 'a@example.org' };
    const rig = await Rig.synced(
      'outlook',
      mailboxOf({ subject: long, messageId: 'a@x', from, text: 'Hello' }),
    );
    const query = Array.from({ length: 150 }, (_, i) => `w${i}:x OR `).join('') + 'hello';
    const found = await fitted(rig, 'search_emails', { query });
    expect(found.results).toMatchObject([{ headers_cut: true, snippet: 'Hello' }]);
    expect(found.warnings[0]).toMatch(/warnings are left out/);
    const message_id = '<a@x>';
    expect((await fitted(rig, 'read_message', { message_id })).message).toMatchObject({
      headers_cut: true,
      body: 'Hello',
    });
    expect(await fitted(rig, 'get_email_metadata', { message_id })).toMatchObject({ headers_cut: true });
    for (const [tool, args] of [
      ['read_thread', { view: 'compact' }],
      ['get_thread_metadata', {}],
    ] as const)
      expect((await fitted(rig, tool, { message_id, ...args })).threads[0].thread.messages).toHaveLength(1);
    expect((await fitted(rig, 'list_folders', { under: '\x01'.repeat(2000) })).error.code).toBe('not_found');
  });

  it('keeps the pictures of the entries that it keeps', async () => {
    const attachments = Array.from({ length: 10 }, (_, i) => ({
      requested_id: `a${i}`,
      filename: 'x'.repeat(900),
      omissions: [],
      ...(i % 9 ? { text: 'word '.repeat(9000) } : { text: null, image_block: i / 9 + 1 }),
    }));
    const images = ['first', 'last'].map((data) => ({ type: 'image', data, mimeType: 'image/png' }) as const);
    const call = parseCall('read_attachment', { attachment_ids: ['a0'] }, 'full');
    const whole = jsonResult({ sync_trust: [], attachments }, images);
    const [{ text }, ...kept] = (await fitResult(call, whole, SMALLEST.limit, async () => whole)).content;
    const entries = JSON.parse(text).attachments;
    expect([kept, entries[0].image_block, entries[9].error.code]).toEqual([[images[0]], 1, 'too_large']);
  });

  it('lists folders with a role first, and the rest under their parent', async () => {
    const mailbox = mailboxOf({ text: 'Hello' });
    for (let i = 0; i < 300; i++) mailbox.createFolder(`Clients/No. ${i}/Papers`);
    const rig = await Rig.synced('outlook', mailbox);
    const { accounts, folders_omitted } = await fitted(rig, 'list_folders', {});
    const all = (await rig.call('list_folders')).accounts[0].folders;
    const withRole = all.filter(({ role }: any) => role);
    expect(accounts[0].folders.slice(0, withRole.length)).toEqual(withRole);
    expect(accounts[0].folders.length + folders_omitted).toBe(all.length);
    const under = await fitted(rig, 'list_folders', { under: 'clients/no. 29/' });
    expect(under.accounts[0].folders.map(({ path }: any) => path)).toEqual([
      'Clients/No. 29',
      'Clients/No. 29/Papers',
    ]);
  });
});
