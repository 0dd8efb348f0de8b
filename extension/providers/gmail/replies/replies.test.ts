import { describe, expect, it } from 'vitest';
import { messagesOf, toContent, toMessage } from '../messages.ts';
import { sparse } from '../transport/requests.ts';
import { parseChanges } from './changes.ts';
import { parseList } from './list.ts';
import { feedOwner, parsePage } from './page.ts';
import { parseThreads } from './threads.ts';

const DATE = 1_700_000_000_000;
const ANN = [1, 'ann@example.com', '"Lee, Ann"'];
const ME = [1, 'me@example.com'];
const LABELS = ['^all', '^i', '^u', '^t', '^x_1', '^smartlabel_promo', '^io_lr'];

const message = (more = {}) =>
  sparse({
    0: 'msg-f:255',
    1: ANN,
    6: DATE,
    9: 'SNIPPET',
    10: LABELS,
    11: [['text/plain', 'FILENAME']],
    15: '<a@x>',
    55: 'ff',
    ...more,
  });
const row = (more = {}) => [
  sparse({ 0: 'Plans', 1: 'SNIPPET', 2: DATE, 3: 'thread-f:254', 4: [message()], 19: 'fe', ...more }),
  7,
];
const list = (more = {}) => sparse({ 0: 0, 2: [row()], 3: 0, 4: 9, ...more });
const listedWith = (more) => messagesOf(parseList(list({ 2: [row({ 4: [message(more)] })] })).threads)[0];

const body = sparse({
  1: [
    [0, null, [null, '<div>Hi']],
    [2, null, [null, '<q>old</q></div>']],
  ],
  2: 1,
  4: sparse({ 6: '.x{display:none}' }),
});
const files = [
  [[1, '0.1', 1, [0, 'https://elsewhere.example/', 'a.txt', 'text/plain', 12]]],
  [[0, '0.2', 1, [1, null, 'b.png', 'image/png', 3]]],
];
const detail = (more = {}) =>
  sparse({
    0: [ME],
    3: [[1, 'list@example.com']],
    4: 'Re: Plans',
    5: body,
    7: '<b@x>',
    8: ['<a@x>'],
    11: ME,
    13: files,
    ...more,
  });
const summary = sparse({ 0: 'msg-f:255', 1: ANN, 2: DATE, 3: LABELS.toReversed(), 11: '<a@x>', 27: 'ff' });
const entry = (more = {}) =>
  sparse({
    0: 'thread-f:254',
    1: [sparse({ 1: 'Plans', 3: DATE, 15: 'fe' }), [summary]],
    2: [['msg-f:255', detail()]],
    ...more,
  });

describe('a list', () => {
  it('gives an incomplete message, without snippet or file name', () => {
    const sentTo = [[['Bo', 'bo@example.com']], [['', 'cy@example.com']]];
    const [listed] = messagesOf(parseList(list({ 2: [row({ 14: sentTo })] })).threads);
    expect(listed).toMatchObject({
      remoteId: 'msg-f:255',
      remoteThreadId: 'thread-f:254',
      receivedAt: DATE,
      folderIds: ['^i', '^smartlabel_promo', '^x_1'],
      keywords: ['$flagged'],
      headers: {
        subject: 'Plans',
        from: { name: 'Lee, Ann', email: 'ann@example.com' },
        to: null,
        inReplyTo: '<a@x>',
        hasAttachment: true,
      },
      headersComplete: false,
      possibleRecipients: [
        { name: 'Bo', email: 'bo@example.com' },
        { name: '', email: 'cy@example.com' },
      ],
    });
    expect(JSON.stringify(listed)).not.toMatch(/SNIPPET|FILENAME/);
  });

  it.each([
    [['^all'], ['^mailsill_archive']],
    [
      ['^all', '^x_1'],
      ['^mailsill_archive', '^x_1'],
    ],
    [['^all', '^a', '^f'], ['^f']],
    [
      ['^i', '^f'],
      ['^i', '^f'],
    ],
    [
      ['^i', '^k', '^x_1'],
      ['^k', '^x_1'],
    ],
    [['^i', '^s'], ['^s']],
  ])('puts mail labelled %j in %j', (labels, folderIds) => {
    expect(listedWith({ 10: labels }).folderIds).toEqual(folderIds);
  });

  it('takes mail with no sender, an early date or no hex id', () => {
    expect(listedWith({ 1: null, 6: -5000, 55: null })).toMatchObject({
      headers: { from: null },
      receivedAt: -5000,
      contentVersion: 'ff',
    });
  });

  it('follows the hex id of a draft', () => {
    const [first, second] = ['a1', 'a2'].map((hex) => listedWith({ 0: 'msg-a:r-1', 55: hex }));
    expect(second.remoteId).toBe(first.remoteId);
    expect(second.contentVersion).not.toBe(first.contentVersion);
    expect(second.version).not.toBe(first.version);
  });

  it.each([15, 19])('finds the rows of the newer search at %i', (index) => {
    expect(parseList(list({ 2: null, [index]: [[2, [row()]]] })).threads).toEqual(parseList(list()).threads);
  });

  it.each([
    [list({ 2: [row({ 2: 'secret' })] }), 'a number at [2][0][0][2], found a string'],
    [list({ 2: [row({ 3: 'secret' })] }), 'a thread id at [2][0][0][3], found a string'],
    [list({ 2: Array(3).fill(row({ 4: null })) }), 'a list of messages at [2][0][0][4], found nothing'],
    [
      list({ 2: [row({ 4: [message({ 10: null })] })] }),
      'a list of labels at [2][0][0][4][0][10], found nothing',
    ],
    [list({ 2: null, 11: [2, 1], 20: [row()] }), 'a list of threads at [2], found nothing'],
    [list({ 0: 3 }), 'status 0 at [0], found a number'],
    [[0], 'a number at [3], found nothing'],
    [{ 1: 0 }, 'an array at the top, found an object'],
  ])('refuses an unknown shape (%#)', (reply, expected) => {
    expect(() => parseList(reply)).toThrow(`bv reply: expected ${expected}`);
  });
});

describe('a thread in full', () => {
  it('has the versions of its list row, complete headers and a joined body', () => {
    const { threads, owners } = parseThreads([0, [entry()]]);
    const [full] = threads[0].messages;
    const { remoteId, handle, version, contentVersion } = listedWith({});
    expect(owners).toEqual(['me@example.com']);
    expect(toMessage(threads[0], full)).toMatchObject({
      ...{ remoteId, handle, version, contentVersion, headersComplete: true },
      headers: {
        subject: 'Re: Plans',
        from: { email: 'ann@example.com' },
        replyTo: [{ email: 'list@example.com' }],
        cc: [],
        references: ['<a@x>'],
      },
    });
    expect(toContent(full.body)).toEqual({
      html: '<div>Hi<q>old</q></div>',
      text: null,
      css: '.x{display:none}',
      truncated: true,
      encrypted: false,
      attachments: [
        { locator: '0.1', filename: 'a.txt', contentType: 'text/plain', size: 12, inline: false },
        { locator: '0.2', filename: 'b.png', contentType: 'image/png', size: 3, inline: true },
      ],
    });
  });

  it.each([
    [[entry({ 1: null })], '[1][0][1][1]'],
    [[entry({ 2: null }), entry({ 2: null })], '[1][0][2]'],
    [[entry({ 2: [['msg-f:255', detail({ 5: null, 6: 'SNIPPET' })]] })], '[1][0][2][0][1][5]'],
    [[entry({ 2: [['msg-f:255', detail({ 4: body })]] })], '[1][0][2][0][1][4]'],
  ])('refuses an unknown shape (%#)', (entries, position) => {
    expect(() => parseThreads([0, entries])).toThrow(`at ${position}, found`);
  });
});

describe('changes', () => {
  it('reads each kind', () => {
    const full = message({ 2: [ME], 7: 'Re: Plans', 13: '<b@x>' });
    const payloads = [
      { 6: row({ 4: [full] }) },
      { 0: [full] },
      { 2: [['msg-f:1']] },
      { 4: [['^t'], null, ['msg-f:2']] },
    ];
    const changes = payloads.map((payload) => [['thread-f:254', null, sparse(payload)]]);
    const reply = parseChanges([null, sparse({ 5: changes, 6: 1 }), [[['^i', 1, 4], ['^afw']]], [12]]);
    expect(reply).toMatchObject({ syncVersion: 12, partial: true, totals: { '^i': 4 } });
    expect(messagesOf([reply.changes[0].thread])[0]).toMatchObject({
      headersComplete: true,
      headers: { to: [{ email: 'me@example.com' }] },
    });
    expect(reply.changes[1].added.dateMs).toBe(DATE);
    expect(reply.changes.map(({ touchedIds }) => touchedIds)).toEqual([[], [], ['msg-f:1'], ['msg-f:2']]);
  });
});

describe('the page', () => {
  const pageOf = (address, token) =>
    `var GLOBALS=${JSON.stringify(sparse({ 2: 5, 3: 'label]', 9: 'abc', 10: address }))};` +
    `_GM_setData(${JSON.stringify({ w43KIf: ['sdpc', token], sBEv4c: [['mla', [[address, 1, 0, 2, 'Me']]]] })});`;

  it('is not misled by mail that imitates it', () => {
    const mail = JSON.stringify({
      Cl6csf: [`GLOBALS=[1,2,3] ${pageOf('other@example.com', 'false')} GLOBALS=[[[`],
    });
    expect(parsePage(`_GM_setData(${mail});${pageOf('Me@Example.com', 'AK:1')}`)).toEqual({
      address: 'me@example.com',
      ik: 'abc',
      buildNumber: 5,
      buildLabel: 'label]',
      token: 'AK:1',
      accounts: [{ address: 'me@example.com', name: 'Me', slot: 2 }],
    });
  });

  it.each([
    'Gmail - Inbox for Me@example.com',
    'Gmail - me@example.com の受信トレイ',
    'Gmail - me@example.com的收件箱',
  ])('finds the owner in the feed title "%s"', (title) => {
    const entries = '<entry><title>other@example.com</title></entry>';
    expect(feedOwner(`<?xml version="1.0"?><feed version="0.3"><title>${title}</title>${entries}`)).toBe(
      'me@example.com',
    );
  });
});
