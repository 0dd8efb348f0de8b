import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { hasSharedData, sharedData } from '../../../../test/shared-data.ts';
import { isInTab, offersUnsubscribe } from '../labels.ts';
import { parseChanges } from './changes.ts';
import { parseConversation } from './conversation.ts';
import { parseList } from './list.ts';
import { parsePage } from './page.ts';
import { threadRow } from './records.ts';
import { parseThreads } from './threads.ts';

const read = (name) => JSON.parse(readFileSync(sharedData(`gmail/${name}`), 'utf8'));

function expected(name) {
  const all = read('expected.json');
  return all[all[name].sameAs ?? name];
}

const totalsOf = (counts) =>
  Object.fromEntries(Object.entries<any>(counts).map(([id, { total }]) => [id, total]));

function expectThread(thread, want) {
  const { id, hexId, subject, dateMs, version = null } = want;
  expect(thread).toMatchObject({ id, hexId, subject, dateMs, version });
  expect(thread.sentTo.map(({ address }) => address)).toEqual([
    ...(want.sentTo ?? []),
    ...(want.sentBcc ?? []),
  ]);
  expect(thread.messages).toHaveLength(want.messages.length);
  want.messages.forEach((message, index) => {
    const {
      id,
      hexId,
      from,
      dateMs,
      labels,
      inReplyTo,
      subject,
      to,
      cc,
      bcc,
      replyTo,
      messageId,
      references,
    } = message;
    expect(thread.messages[index]).toMatchObject({
      ...{ id, hexId, from, dateMs, labels, inReplyTo },
      hasAttachment: message.attachments.length > 0,
      envelope: to ? { subject, to, cc, bcc, replyTo, messageId, references } : null,
    });
  });
}

describe.skipIf(!hasSharedData)('public recordings', () => {
  it.each(['derived/bv-2020-as-array.json', 'derived/bv-2019-as-array.json'])('%s', (name) => {
    const list = parseList(read(name));
    const want = expected(name);
    expect(list).toMatchObject({
      hasMore: want.hasMore,
      syncVersion: want.syncVersion,
      exactTotal: want.total.exact ? want.total.value : null,
    });
    expect(list.totals ?? {}).toMatchObject(totalsOf(want.counts));
    const own = (list.labels ?? []).filter(({ id }) => id.startsWith('^x_'));
    expect(Object.fromEntries(own.map(({ id, name }) => [id, name]))).toEqual(want.userLabels);
    expect(list.threads).toHaveLength(want.threads.length);
    list.threads.forEach((thread, index) => expectThread(thread, want.threads[index]));
  });

  it.each([
    's-2022-array-draft-new.json',
    's-2022-array-draft-reply.json',
    's-2022-array-draft-update.json',
    's-2022-array-long-thread.json',
    's-2023-array-two-threads.json',
  ])('%s', (name) => {
    const reply = parseChanges(read(name));
    const want = expected(name);
    expect(reply).toMatchObject({
      acks: want.acks,
      // The record takes the version from [1][7] alone, and the answer to a send has it only at [3][0].
      syncVersion: want.syncVersion ?? read(name)[3][0],
      totals: totalsOf(want.counts),
    });
    expect(reply.changes.map(({ threadId }) => threadId)).toEqual(
      want.changes.map(({ threadId }) => threadId),
    );
    reply.changes.forEach(({ thread }, index) => expectThread(thread, want.changes[index].thread));
  });

  it.each(['derived/fd-2018-as-array.json', 'derived/fd-2021-as-array.json'])('%s', (name) => {
    const { threads } = parseThreads(read(name));
    const want = expected(name).threads;
    // The 2021 file holds its thread twice; the first state is the one on record.
    want.forEach((wanted, index) => {
      expectThread(threads[index], wanted);
      wanted.messages.forEach(({ bodyHtmlSha256, clipped }, position) => {
        const { body } = threads[index].messages[position];
        expect(createHash('sha256').update(body.html).digest('hex')).toBe(bodyHtmlSha256);
        expect(body.clipped).toBe(clipped);
      });
    });
    expect(want.length).toBeGreaterThan(0);
  });

  it('page-threads-2022-array.json, whose rows are those of a list', () => {
    const rows = read('page-threads-2022-array.json')[1];
    const want = expected('page-threads-2022-array.json').threads;
    expect(rows).toHaveLength(want.length);
    rows.forEach((row, index) => expectThread(threadRow.parse([row[1]]), want[index]));
  });

  it('has the marks of bulk mail on notifications, and on no mail of a person', () => {
    const messages = expected('bv-2018-object-search.json').threads.flatMap((thread) => thread.messages);
    const senders = (isMarked) =>
      messages.filter(({ labels }) => isMarked(labels)).map(({ from }) => from.address);
    expect(senders(offersUnsubscribe)).toEqual(Array(2).fill('support@streak.com'));
    expect(senders(isInTab)).toEqual(Array(4).fill('support@streak.com'));
  });

  it('page-accounts-2022.json', () => {
    const globals = JSON.stringify([
      null,
      null,
      1,
      'build',
      null,
      null,
      null,
      null,
      null,
      'ab',
      'a@example.com',
    ]);
    const page = parsePage(
      `var GLOBALS=${globals};_GM_setData({"sBEv4c":[${JSON.stringify(read('page-accounts-2022.json'))}]})`,
    );
    expect(page.accounts).toEqual(
      expected('page-accounts-2022.json').accounts.map((account) => ({
        ...account,
        address: account.address.toLowerCase(),
      })),
    );
  });
});

it.skipIf(!hasSharedData)('reads the recorded conversations', () => {
  const lines = readFileSync(sharedData('gmail/cv-2025-chunked.txt'), 'utf8').split('\n');
  const messages = parseConversation([
    lines.filter((line) => line.startsWith('[')).flatMap((line) => JSON.parse(line)),
  ]);
  expect(messages.map(({ body }) => body && body.clipped)).toEqual([false, null, true, true, true]);
  expect(messages[0]).toMatchObject({
    listId: '<everyone.streak.com>',
    envelope: { to: [{ name: 'eng' }], messageId: expect.stringMatching(/^<.+>$/) },
    body: { attachments: [{ locator: '0.1', contentType: 'image/png', size: 45359, inline: true }] },
  });
  expect(messages[3].labels).toContain('^u');
  const [single] = parseConversation(JSON.parse(read('cv-2017-single.json').slice(4)));
  expect(single.body.html).toContain('test body');
});
