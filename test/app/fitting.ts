// Whatever the limit and the mailbox, each result fits, and going on from it gives exactly the whole.
import fc from 'fast-check';
import { expect } from 'vitest';
import type { ResultLimit, View } from '../../shared/tools/index.ts';
import { Mailbox } from '../webmail/index.ts';
import { NOW, Rig, type Kind } from './rig.ts';
import { allAttachments, allFolders, allLists, allRows, allThreads, type Call } from './whole.ts';

export interface MailShape {
  thread: number;
  recipients: number;
  files: number;
  bodyLength: number;
  /** What the body and the files are made of. JSON escapes some of it, and some takes four bytes. */
  phrase: string;
}

const sizeUpTo = (usual: number, most: number) =>
  fc.oneof(
    { weight: 3, arbitrary: fc.nat(usual) },
    { weight: 1, arbitrary: fc.integer({ min: usual, max: most }) },
  );

export const mailShapes = fc.array(
  fc.record({
    thread: fc.nat(7),
    recipients: sizeUpTo(3, 300),
    files: sizeUpTo(1, 40),
    bodyLength: sizeUpTo(2000, 40_000),
    phrase: fc.constantFrom(
      'plain words. ',
      '"a\\b"\n',
      '😀 会議です。',
      '> an old line\n> and one more\n> a third\n> the last\nYes.\n',
    ),
  }),
  { minLength: 1, maxLength: 25, size: 'max' },
);

export const limits = fc.record({
  size: fc.oneof(fc.constant(8000), fc.integer({ min: 8000, max: 60_000 })),
  unit: fc.constantFrom('characters', 'bytes'),
});

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, i) => make(i));

export function mailboxOfShapes(shapes: MailShape[], folders: number) {
  const mailbox = new Mailbox();
  const textOf = (phrase: string, length: number) => phrase.repeat(Math.ceil(length / phrase.length));
  shapes.forEach(({ thread, recipients, files, bodyLength, phrase }, n) => {
    const parent = shapes.slice(0, n).findLastIndex((other) => other.thread === thread);
    mailbox.addParsed({
      subject: `${parent < 0 ? '' : 'Re: '}Topic ${thread}`,
      messageId: `${n}@example.org`,
      inReplyTo: parent < 0 ? undefined : `${parent}@example.org`,
      from: `Sender ${n % 3} <sender${n % 3}@example.org>`,
      to: times(recipients + 1, (i) => ({
        name: `Pérson ${i + (n % 2)}`,
        address: `person${i + (n % 2)}@example.org`,
      })),
      date: NOW - (1000 - n) * 60_000,
      text: `Mail ${n} ${textOf(phrase, bodyLength)}`,
      attachments: times(files, (i) => ({
        name: `File ${i}.txt`,
        type: 'text/plain; charset=utf-8',
        content: textOf(phrase, 1 + (Math.min(bodyLength, 30_000) >> i)),
      })),
    });
  });
  for (let i = 0; i < folders; i++) mailbox.createFolder(i % 2 ? `Client ${i - 1}/Papers` : `Client ${i}`);
  return mailbox;
}

/** Reads the whole mailbox through every tool. */
async function everything(call: Call) {
  const ids = (rows: any[]) => rows.map(({ id }) => id);
  const threads = ids(await allRows(call, 'search_emails_metadata', { limit: 100 })).slice(0, 10);
  const rows = await allRows(call, 'search_emails', {
    query: 'mail',
    group: 'message',
    limit: 100,
    count_by: 'recipient',
  });
  const lists = [];
  for (const id of ids(rows))
    lists.push(await allLists(call, 'read_message', id), await allLists(call, 'get_email_metadata', id));
  const files = lists
    .flatMap(({ attachments = [] }) => attachments.slice(0, 2))
    .map((file: any) => file.attachment_id);
  const { draft } = await call('draft_reply', { message_id: rows[0].id, body: 'Thanks', reply_all: true });
  return {
    rows: rows.map(({ id, snippet, to, to_omitted = 0 }) => [id, snippet, to.length + to_omitted]),
    lists,
    threads: await allThreads(call, 'read_thread', threads),
    headers: await allThreads(call, 'get_thread_metadata', threads),
    files: await allAttachments(call, files.slice(0, 10)),
    bytes: await allAttachments(call, files.slice(0, 1), 'base64'),
    folders: (await allFolders(call)).sort((a, b) => a.path.localeCompare(b.path)),
    draft: [draft.text.slice(0, 6), draft.cc.length + (draft.cc_omitted ?? 0)],
  };
}

/** Returns how many results were cut, and what they came to. */
export async function expectFitting(kind: Kind, mailbox: Mailbox, view: View, someLimits: ResultLimit[]) {
  const rig = await Rig.synced(kind, mailbox, { masking: false });
  let cut = 0;
  const caller =
    (limit?: ResultLimit): Call =>
    async (tool, args) => {
      const text = await rig.callAs({ view, limit }, tool, args);
      const size = limit?.unit === 'bytes' ? Buffer.byteLength(text) : text.length;
      expect(size).toBeLessThanOrEqual(limit?.size ?? Infinity);
      const result = JSON.parse(text);
      expect(result.error, `${tool} ${JSON.stringify(args)}`).toBeUndefined();
      if (result.cut_to_fit) cut++;
      if (tool === 'get_email_metadata') expect(Object.keys(result.message)).toHaveLength(18);
      return result;
    };
  const whole = await everything(caller());
  expect(cut).toBe(0);
  for (const limit of someLimits) expect(await everything(caller(limit))).toEqual(whole);
  rig.stop();
  return { cut, whole };
}

export async function checkFitting(seed: number, numRuns: number) {
  let cut = 0;
  const property = fc.asyncProperty(
    fc.constantFrom<Kind>('gmail', 'outlook'),
    mailShapes,
    fc.nat(200),
    fc.constantFrom<View>('full', 'compact'),
    limits,
    async (kind, shapes, folders, view, limit) => {
      cut += (await expectFitting(kind, mailboxOfShapes(shapes, folders), view, [limit])).cut;
    },
  );
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
  expect(cut).toBeGreaterThan(numRuns);
}
