import { describe, expect, it } from 'vitest';
import { Mailbox } from '../webmail/index.ts';
import { mailboxOf, NOW, PROVIDERS, Rig } from './rig.ts';

const TOOLS = ['read_message', 'get_email_metadata', 'read_thread', 'get_thread_metadata', 'draft_reply'];
const argsOf = (tool: string, message_id: string) => ({
  message_id,
  ...(tool === 'draft_reply' && { body: 'Hi' }),
});
const twin = (subject: string, more = {}) => ({
  subject,
  messageId: '<twin@x>',
  threadKey: subject,
  text: subject,
  ...more,
});

async function warnings(rig: Rig, id: string) {
  const all = [];
  for (const tool of TOOLS) all.push((await rig.call(tool, argsOf(tool, id))).warnings ?? []);
  return all;
}
const each = (expected: unknown[]) => TOOLS.map(() => expected);

describe.each(PROVIDERS)('two mails with one Message-ID in %s', (provider) => {
  it('are both named by every tool that takes it, unless a rule hides one', async () => {
    const mailbox = mailboxOf(twin('First'), twin('Second', { from: 'clinic@example.org' }));
    const rig = await Rig.synced(provider, mailbox);
    const ids = [await rig.idOf('First'), await rig.idOf('Second')];
    const taken = (await rig.call('read_message', { message_id: '<twin@x>' })).message.id;
    const other = ids.find((id) => id !== taken);
    expect(await warnings(rig, '<twin@x>')).toEqual(
      each([`2 messages have this Message-ID. ${taken} was taken, and not ${other}.`]),
    );
    expect(await warnings(rig, taken)).toEqual(each([]));
    await rig.setPolicy({ rules: [{ kind: 'address', value: 'clinic@example.org' }] });
    expect(await warnings(rig, '<twin@x>')).toEqual(each([]));
  });

  it('can each end a page of their own thread', async () => {
    const opening = (subject: string) => ({ subject, threadKey: subject, messageId: `<${subject}@x>` });
    const rig = await Rig.synced(provider, mailboxOf(opening('A'), opening('B'), twin('A'), twin('B')));
    for (const message_id of ['<A@x>', '<B@x>']) {
      const page = await rig.call('read_thread', { message_id, before_message_id: '<twin@x>' });
      expect(page.threads[0].thread.messages).toMatchObject([{ rfc_message_id: message_id }]);
      expect(page.warnings).toHaveLength(1);
    }
  });
});

it('tells of a twin in another account', async () => {
  const rig = await Rig.synced('gmail', mailboxOf(twin('First')));
  const work = new Mailbox('work@example.org');
  work.addParsed(twin('Second', { date: NOW - 1e8 }));
  rig.signIn('outlook', work);
  await rig.pass(1000);
  await rig.add(work.address);
  await rig.untilCurrent();
  expect(await warnings(rig, '<twin@x>')).toEqual(each([expect.stringContaining(await rig.idOf('Second'))]));
});

it('keeps the warning in a result that is cut to fit', async () => {
  const ids = Array.from({ length: 10 }, (_, i) => `<${i}@x>`);
  const to = Array.from({ length: 400 }, (_, i) => `person${i}@example.org`);
  const mails = ids.flatMap((messageId, i) =>
    [0, 1, 2, 3, 4].map((copy) =>
      twin(`${i} ${copy}`, { messageId, ...(i === 0 && { to }), text: 'Words. '.repeat(1500) }),
    ),
  );
  const rig = await Rig.synced('gmail', mailboxOf(...mails));
  const calls = [
    ...TOOLS.map((tool) => [tool, argsOf(tool, ids[0]!)] as const),
    ['read_thread', { message_ids: ids }] as const,
  ];
  for (const [tool, args] of calls) {
    const text = await rig.callAs({ limit: { size: 8000, unit: 'characters' } }, tool, args);
    expect(text.length).toBeLessThanOrEqual(8000);
    expect(JSON.parse(text)).toMatchObject({
      cut_to_fit: true,
      warnings: expect.arrayContaining([expect.stringMatching(/^5 messages have .* rfc822msgid:/)]),
    });
  }
});
