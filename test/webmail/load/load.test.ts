import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { loadMailbox, Mailbox, makeMail, watchMailbox } from '../index.ts';

const root = mkdtempSync(join(tmpdir(), 'mailsill-load-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files: Record<string, string | Uint8Array>) {
  const dir = mkdtempSync(join(root, 'mail-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content);
  return dir;
}

async function load(content: string) {
  const mailbox = new Mailbox();
  const report = await loadMailbox(join(folderOf({ 'a.mbox': content }), 'a.mbox'), mailbox);
  return { mailbox, report };
}

const TAKEOUT = `From 1@xxx Mon Jan 05 10:00:00 +0000 2026
X-GM-THRID: 1853000000000000001
X-Gmail-Labels: Archived,Important,Opened,Category Promotions,"Clients, old",
 Work/Plans,=?UTF-8?Q?B=C3=BCro?=
Subject: one
Date: Mon, 5 Jan 2026 10:00:00 +0000

>From here on
>>From a quote

From the start: not a separator
Note: nor is this a header

From 2@xxx Tue Jan 06 10:00:00 +0000 2026
Rubbish: only

From 3@xxx Wed Jan 07 10:00:00 +0000 2026
X-GM-THRID: 1853000000000000001
X-Gmail-Labels: Drafts,Unread,Starred
Subject: two
Date: whenever

last
`;

it('loads a Takeout mbox, and skips only what is not mail', async () => {
  const { mailbox, report } = await load(TAKEOUT);
  expect(report).toMatchObject({ added: 2, skipped: [{ source: expect.stringContaining('message 2') }] });
  expect(mailbox.messages[0]?.text).toBe(
    'From here on\n>From a quote\n\nFrom the start: not a separator\nNote: nor is this a header\n',
  );
  const threadId = 'thread-f:1853000000000000001';
  expect(mailbox.expected('gmail').messages).toMatchObject([
    {
      threadId,
      folders: ['Drafts'],
      unread: true,
      starred: true,
      draft: true,
      date: Date.UTC(2026, 0, 7, 10),
    },
    { threadId, folders: ['Clients, old', 'Work/Plans', 'Büro'], unread: false },
  ]);
  expect(mailbox.expected('outlook').messages[1]).toMatchObject({
    folders: ['Clients, old'],
    categories: ['Work/Plans', 'Büro'],
  });
});

it.each([
  ['CRLF', TAKEOUT.replaceAll('\n', '\r\n')],
  ['CR', TAKEOUT.replaceAll('\n', '\r')],
  ['a byte-order mark', `\ufeff${TAKEOUT}`],
  ['no last line end', TAKEOUT.trimEnd()],
])('gives the same mail and ids with %s', async (_, content) => {
  const view = ({ mailbox }) => mailbox.messages.map(({ webId, text, size }) => [webId, text, size]);
  expect(view(await load(content))).toEqual(view(await load(TAKEOUT)));
});

it.each([
  ['5 Jan 2026 10:00:00', '2026-01-05T10:00:00Z'],
  ['Mon, 5 Jan 2026 10:00:00 CET', '2026-01-05T09:00:00Z'],
  ['Mon, 5 Jan 26 10:00 -0500 (EST)', '2026-01-05T15:00:00Z'],
  ['2026-01-05T10:00:00', '2026-01-05T10:00:00Z'],
])('reads the date %s', async (header, expected) => {
  expect((await new Mailbox().add(`Date: ${header}\n\nx`)).date).toBe(Date.parse(expected));
});

it('reads a mail whose lines end in CR', async () => {
  expect(await new Mailbox().add('Subject: a\rTo: b@example.org\r\rtext\r')).toMatchObject({
    subject: 'a',
    text: 'text\n',
  });
});

it('names the cause when a path cannot be loaded', async () => {
  const dir = folderOf({ 'notes.txt': 'hello', 'takeout.zip': 'PK\x03\x04', 'empty.mbox': '' });
  const attempt = (name: string) => expect(loadMailbox(join(dir, name), new Mailbox())).rejects;
  await attempt('absent').toThrow('There is no file or folder at');
  await attempt('notes.txt').toThrow('does not start with a "From " line');
  await attempt('takeout.zip').toThrow('Unpack it');
  await attempt('empty.mbox').toThrow('it is empty');
  await attempt('.').toThrow('To load "empty.mbox", name that file');
});

it('makes each file a message, and threads them whatever their order', async () => {
  const parent = makeMail({ messageId: 'p@x', date: '2026-01-01' });
  const mailbox = new Mailbox();
  const child = makeMail({ inReplyTo: 'p@x', date: '2026-01-02' });
  const report = await loadMailbox(
    folderOf({ 'a.eml': child, 'b.EML': parent, 'c.eml': parent, 'd.eml': '' }),
    mailbox,
  );
  expect([report.added, report.skipped.length, mailbox.messages[0]?.thread.messages.length]).toEqual([
    3, 1, 3,
  ]);
});

it('makes one thread of two mails that only a later one links', async () => {
  const mailbox = new Mailbox();
  const files = {
    'a.eml': makeMail({ messageId: 'a@x', date: '2026-01-01' }),
    'b.eml': makeMail({ messageId: 'b@x', date: '2026-01-02' }),
    'c.eml': makeMail({ references: ['a@x', 'b@x'], date: '2026-01-03' }),
  };
  await loadMailbox(folderOf(files), mailbox);
  expect(mailbox.messages[0]?.thread.messages).toHaveLength(3);
});

it('follows added, relabelled, rewritten and removed files', async () => {
  const dir = folderOf({
    'a.eml': makeMail({ subject: 'a' }),
    'b.eml': makeMail({ subject: 'b' }),
    'c.eml': makeMail({ subject: 'c' }),
  });
  const mailbox = new Mailbox();
  const watcher = await watchMailbox(dir, mailbox, { intervalMs: 10 });
  const a = mailbox.messages.find(({ subject }) => subject === 'a');
  writeFileSync(join(dir, 'a.eml'), makeMail({ subject: 'a', labels: ['Trash', 'Unread'] }));
  writeFileSync(join(dir, 'b.eml'), makeMail({ subject: 'b2' }));
  writeFileSync(join(dir, 'd.eml'), makeMail({ subject: 'd' }));
  rmSync(join(dir, 'c.eml'));
  await vi.waitFor(
    () => expect(mailbox.messages.map(({ subject }) => subject).sort()).toEqual(['a', 'b2', 'd']),
    10_000,
  );
  watcher.close();
  expect(mailbox.get(a?.webId ?? '')).toMatchObject({ unread: true, home: { role: 'trash' } });
});

it('reads back what makeMail writes', async () => {
  const from = { name: 'Weiß, "J"', address: 'j@example.org' };
  const fields = { subject: '日本語 =?x?= 😀'.repeat(5), text: 'a\nb', html: '<p>é</p>' };
  const labels = ['Büro, alt', 'Say "hi"'];
  const message = await new Mailbox().add(
    makeMail({ ...fields, from, labels, attachments: [{ name: 'ü;"x".txt', content: 'z' }] }),
  );
  expect(message).toMatchObject({
    ...fields,
    from,
    folders: labels.map((name) => ({ name })),
    attachments: [{ name: 'ü;"x".txt' }],
  });
});
