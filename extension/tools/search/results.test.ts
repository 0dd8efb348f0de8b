import { afterEach, describe, expect, it, vi } from 'vitest';
import { emptyCache, fillCache, remoteMessage } from '../../../test/cache.ts';
import { searcher } from '../../../test/search-rig.ts';
import type { RemoteMessage } from '../../mail/model.ts';
import { AccountCache } from '../../store/account-cache.ts';

async function holding(messages: RemoteMessage[], address?: string, policy = {}) {
  const cache = await emptyCache(address, policy);
  await fillCache(cache, { messages });
  return cache;
}
const toolsFor = async (...messages: RemoteMessage[]) => searcher([await holding(messages)]);
const subjects = (rows: any[]) => rows.map(({ subject }) => subject);
const reply = (text: string, quote: string) =>
  `${text}\n\nOn 1 May 2026, Bo <bo@example.org> wrote:\n> ${quote}\n`;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe('rows', () => {
  it('gives the message of a thread that holds the word, with facts of the thread', async () => {
    vi.stubEnv('TZ', 'UTC');
    const thread = Array.from({ length: 11 }, (_, i) =>
      remoteMessage(`m${i}`, {
        remoteThreadId: 't',
        receivedAt: i * 1000,
        text: i === 10 ? 'a needle here' : 'hay',
      }),
    );
    const draft = remoteMessage('d', { remoteThreadId: 't', keywords: ['$draft'], from: null, text: '' });
    const { search } = await toolsFor(...thread, draft);
    const result = await search('needle');
    expect(Object.keys(result)).toEqual([
      'sync_trust',
      'as_of',
      'total',
      'total_threads',
      'next_cursor',
      'warnings',
      'results',
    ]);
    expect(result.results).toEqual([
      {
        id: expect.stringMatching(/^m/),
        thread_id: expect.stringMatching(/^t/),
        account: 'me@example.com',
        subject: 'm10',
        from: 'Ada Byron <ada@example.org>',
        to: ['me@example.com'],
        received_at: '1970-01-01T00:00:10+00:00',
        folders: ['Inbox'],
        keywords: ['$seen'],
        has_attachment: false,
        match_count: 1,
        message_count: 12,
        last_from: 'Ada Byron <ada@example.org>',
        last_at: '1970-01-01T00:00:10+00:00',
        snippet: 'a needle here',
      },
    ]);
    expect(await search({ query: 'hay', limit: 0 })).toMatchObject({
      total: 10,
      total_threads: 1,
      results: [],
    });
    expect((await search({ query: 'hay', sort: 'oldest' })).results).toMatchObject([
      { subject: 'm0', match_count: 10 },
    ]);
  });

  it.each([
    ['2025-04-16T01:30Z', '2025-04-15', '2025-04-16', '2025-04-15T18:30:00-07:00'],
    ['2025-03-10T06:59Z', '2025-03-09', '2025-03-10', '2025-03-09T23:59:00-07:00'],
    ['2025-03-10T07:00Z', '2025-03-10', '2025-03-11', '2025-03-10T00:00:00-07:00'],
    ['2025-11-03T07:30Z', '2025-11-02', '2025-11-03', '2025-11-02T23:30:00-08:00'],
    ['2025-05-01T01:30Z', '2025-04-30', '2025-05-01', '2025-04-30T18:30:00-07:00'],
  ])('puts %s on %s in Los Angeles', async (time, day, next, shown) => {
    vi.stubEnv('TZ', 'America/Los_Angeles');
    const { search } = await toolsFor(remoteMessage('m', { receivedAt: Date.parse(time) }));
    expect(await search({ after: day, before: next, count_by: 'month' })).toMatchObject({
      results: [{ received_at: shown }],
      counts: [{ key: day.slice(0, 7), count: 1 }],
    });
    expect((await search(`after:${next} OR before:${day}`)).total).toBe(0);
  });

  it('ranks by field, frequency, rarity and recency, and quotes last', async () => {
    const { search } = await toolsFor(
      remoteMessage('Re: quoted', { text: reply('Yes', 'otter '.repeat(30)), receivedAt: Date.now() }),
      remoteMessage('long', { text: `otter ${'filler '.repeat(3000)}` }),
      remoteMessage('short', { text: 'otter filler' }),
      remoteMessage('twice', { text: 'otter otter' }),
      remoteMessage('otter', { text: 'filler' }),
      remoteMessage('rare', { text: 'quokka filler' }),
    );
    expect(subjects((await search('otter')).results)).toEqual([
      'otter',
      'twice',
      'short',
      'long',
      'Re: quoted',
    ]);
    expect((await search('otter OR quokka')).results[0].subject).toBe('rare');
    const aged = await toolsFor(
      remoteMessage('old', { text: 'otter a', receivedAt: Date.now() - 1e11 }),
      remoteMessage('new', { text: 'otter a b c', receivedAt: Date.now() }),
    );
    expect(subjects((await aged.search('otter')).results)).toEqual(['new', 'old']);
  });

  it.each([
    ['needle', `${'hay stack '.repeat(70_000)}the Néedle is here`, /^…(hay |stack )+the Néedle is here$/],
    ['cat', `${'category '.repeat(300)}a cat sat`, /a cat sat$/],
    [
      'red fox',
      `red ${'x '.repeat(900)}a fox, red\n\nall over ${'y '.repeat(300)}`,
      /a fox, red all over( y)+…$/,
    ],
    ['"red fox"', `fox red ${'x '.repeat(200)}red\nfox`, /red fox$/],
    ['阿里云', `${'欢迎使用'.repeat(600)}阿里云${'服务'.repeat(300)}`, /^….{30,60}阿里云.+…$/],
    ['42.10', `${'Größe\u0301 … '.repeat(90)}42 10 ${'x '.repeat(90)}is $42.10`, /is \$42.10$/],
    ['会議', `${'東京'.repeat(200)}会\n議`, /会 議$/],
    ['otter', reply('An otter, yes', 'otter otter'), /^An otter, yes$/],
    ['otter', reply('Yes', 'the otter'), /> the otter$/],
    [
      'subject:topic',
      `${reply('', 'Which day?')}\nTuesday.\n\n> And lunch?\n\nAt one.`,
      /^Tuesday\. … At one\.$/,
    ],
    [
      'subject:topic',
      'On 1/5/26, 9:00 AM, "Bo" <bo@example.org> wrote:\n\n    Which day?\n\nTuesday.',
      /^Tuesday\.$/,
    ],
    ['subject:topic', 'Quoting Bo (2026-05-01 09:00:00)\n> Which day?\n\nTuesday.', /^Tuesday\.$/],
    ['subject:topic', 'From: Bo <bo@example.org>\n\nAdd a driver.', /^Add a driver\.$/],
    ['lunch', `${reply('', 'And lunch?')}\nNo lunch today.`, /^No lunch today\.$/],
    ['day', `${reply('', 'Which day?')}\nTuesday.`, /^> Which day\?$/],
    ['bo', `${reply('', 'Which day?')}\nTuesday.`, /^Tuesday\.$/],
    ['subject:topic', 'On 1 May 2026, Bo <bo@example.org> wrote:\n| Which day?\n\nTuesday.', /^\| Which day/],
    ['subject:topic', `https://example.org/${'a'.repeat(300)}\nHave a look`, /^Have a look$/],
    ['look', `${'x '.repeat(99)}https://example.org/${'a'.repeat(300)} look`, /^…(x )+\[link\] look$/],
    ['order', `<https://t.example/1> Your order <https://t.example/2> is here`, /^Your order is here$/],
    [
      'subject:topic',
      '---------- Forwarded message ---------\nFrom: Bo <bo@example.org>\nDate: 1 May 2026 09:00\nSubject: Plan\n\nThe plan.',
      /^The plan\.$/,
    ],
    ['subject:topic', reply('Opening words', 'topic'), /^Opening words$/],
    ['x', `${'😀'.repeat(99)} x ${'😀'.repeat(200)}`, /^…(😀)+ x (😀)+…$/],
  ])('takes the snippet of %s around the match', async (query, text, expected) => {
    const { search } = await toolsFor(remoteMessage('Re: topic', { text }));
    const [{ snippet }] = (await search(query)).results;
    expect(snippet).toMatch(expected);
    expect(snippet.length).toBeLessThanOrEqual(201);
  });
});

describe('paging', () => {
  it('yields each of 10,050 shuffled messages once, some with equal dates', async () => {
    const messages = Array.from({ length: 10_050 }, (_, i) =>
      remoteMessage(`m${i}`, { receivedAt: ((i * 7919) % 3001) * 1000, to: [], from: null }),
    );
    const { search, pages } = await toolsFor(...messages);
    expect(await search()).toMatchObject({ total: 10_050, total_threads: 10_050 });
    const rows = await pages({ limit: 100 });
    const times = rows.map((row) => Date.parse(row.received_at));
    expect([rows.length, new Set(subjects(rows)).size]).toEqual([10_050, 10_050]);
    expect(times).toEqual(times.toSorted((a, b) => b - a));
  });

  const orders = ['relevance', 'newest', 'oldest'].flatMap((sort) =>
    ['thread', 'message'].map((group) => ({ sort, group })),
  );
  it.each(orders)('keeps its order by $sort and $group as mail arrives and time passes', async (order) => {
    vi.useFakeTimers({ toFake: ['Date'], now: 41e9 });
    const mail = (id: string, i: number, text: string) =>
      remoteMessage(id, { remoteThreadId: `t${i % 17}`, receivedAt: ((i * 13) % 40) * 1e9, text });
    const first = Array.from({ length: 40 }, (_, i) =>
      mail(`m${i}`, i, (i % 4 ? 'otter ' : 'seal ').repeat(1 + (i % 3))),
    );
    const caches = [await holding(first), await holding(first.slice(0, 9), 'two@example.com')];
    const { pages } = searcher(caches);
    const args = { query: 'otter OR seal', limit: 4, ...order };
    const before = (await pages(args)).map(({ id }) => id);
    let late = 0;
    const rows = await pages(args, async () => {
      vi.setSystemTime(Date.now() + 9e9);
      const messages = Array.from({ length: 3 }, () =>
        mail(`late${late}`, late++ * 5, 'seal seal seal seal'),
      );
      if (late < 20) await fillCache(caches[late % 2]!, { messages });
    });
    const units = rows.map((row) => (order.group === 'thread' ? row.thread_id : row.id));
    expect(new Set(units).size).toBe(units.length);
    expect(rows.filter(({ subject }) => !subject.startsWith('late')).map(({ id }) => id)).toEqual(before);
  });

  it("takes a cursor after a restart, and refuses another search's", async () => {
    const cache = await holding(
      ['a', 'b', 'c'].map((id, i) => remoteMessage(id, { text: 'otter '.repeat(3 - i) })),
    );
    const { next_cursor: cursor } = await searcher([cache]).search({ query: 'otter', limit: 1 });
    await cache.close();
    const { search, searchHeaders } = searcher([await AccountCache.open(cache, 0)]);
    expect(await search({ query: 'otter', cursor, limit: 2 })).toMatchObject({
      results: [{ subject: 'b' }, { subject: 'c' }],
      next_cursor: null,
    });
    await expect(search({ query: 'seal', cursor })).rejects.toThrow(/another search/);
    await expect(searchHeaders({ query: 'otter', cursor })).rejects.toThrow(/another search/);
    await expect(search({ query: 'otter', cursor: cursor.slice(0, -4) })).rejects.toThrow(/not a cursor/);
  });
});

describe('counts and warnings', () => {
  it('counts all matches across accounts', async () => {
    const from = (i: number) => ({ name: `N${i}`, email: i < 5 ? 'Top@A.example' : `p${i}@b.example` });
    const messages = Array.from({ length: 60 }, (_, i) => remoteMessage(`m${i}`, { from: from(i) }));
    const other = [
      remoteMessage('x', { from: from(0), folderIds: ['inbox', 'sent'] }),
      remoteMessage('y', { from: null }),
    ];
    const { searchHeaders } = searcher([await holding(messages), await holding(other, 'two@example.com')]);
    const by = (count_by: string) => searchHeaders({ count_by, limit: 1 });
    const senders = await by('sender');
    expect([senders.counts[0], senders.counts.length, senders.counts_omitted]).toEqual([
      { key: 'top@a.example', name: expect.stringMatching(/^N\d$/), count: 6, unread: 0 },
      50,
      7,
    ]);
    expect((await by('domain')).counts.map(Object.values)).toEqual([
      ['b.example', 55, 0],
      ['a.example', 6, 0],
      [null, 1, 0],
    ]);
    expect((await by('folder')).counts.map(Object.values)).toEqual([
      ['Inbox', 62, 0],
      ['Sent', 1, 0],
    ]);
  });

  it('warns of bodies that words could not see, and of fields that are withheld', async () => {
    const content = { html: null, text: 'start', truncated: true, encrypted: false, attachments: [] };
    const cache = await holding([
      remoteMessage('pending'),
      remoteMessage('clipped', { content, folderIds: ['sent'] }),
    ]);
    const warnings = async (query: string, unknown?: string[]) =>
      (await searcher([cache], unknown).search(query)).warnings.join('\n');
    expect(await warnings('-word')).toMatch(/not synced yet for 1 message.*\n.*only in part for 1 message/);
    expect(await warnings('word in:sent')).not.toMatch(/not synced/);
    expect(await warnings('from:ada subject:pending', ['to'])).toBe('');
    expect(await warnings('to:me rfc822msgid:a', ['to', 'cc', 'rfc_message_id'])).toMatch(
      /withholds to, rfc_message_id/,
    );
    expect(await warnings('category:social')).toMatch(/no tabs/);
  });

  it.each([false, true])(
    'counts each recipient once a message, with unread mail and a name',
    async (isWritten) => {
      const [ann, bo] = [
        { name: 'Ann', email: 'Ann@a.example' },
        { name: '', email: 'bo@a.example' },
      ];
      const cache = await holding([
        remoteMessage('1', { to: [ann, bo], cc: [ann], keywords: [] }),
        remoteMessage('2', { to: [], bcc: [{ ...ann, name: 'Ann Lee' }], receivedAt: Date.UTC(2026, 1, 5) }),
        remoteMessage('3', { to: [bo], folderIds: ['trash'] }),
      ]);
      await cache.tidy(() => isWritten);
      const { searchHeaders } = searcher([cache]);
      expect((await searchHeaders({ count_by: 'recipient' })).counts).toEqual([
        { key: 'ann@a.example', name: 'Ann Lee', count: 2, unread: 1 },
        { key: 'bo@a.example', name: null, count: 1, unread: 1 },
      ]);
      expect((await searchHeaders({ count_by: 'folder' })).counts).toEqual([
        { key: 'Inbox', count: 2, unread: 1 },
      ]);
    },
  );

  it('searches only the headers of an account in metadata mode, and says so', async () => {
    const messages = [remoteMessage('otter', { text: 'seal' }), remoteMessage('seal', { text: 'otter' })];
    const { search } = searcher([
      await holding(messages),
      await holding(messages, 'two@example.com', { mode: 'metadata' }),
    ]);
    const { results, warnings } = await search('otter');
    expect(warnings).toEqual([expect.stringMatching(/^two@example.com: .*metadata mode/)]);
    expect(results.map((row: any) => `${row.account} ${row.subject} ${row.snippet}`).sort()).toEqual([
      'me@example.com otter seal',
      'me@example.com seal otter',
      'two@example.com otter undefined',
    ]);
  });

  it('answers the metadata tool the same, to the byte, whatever the bodies say', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const answers = new Set<string>();
    for (const text of [undefined, 'otter '.repeat(500), 'seal']) {
      const { searchHeaders } = await toolsFor(
        ...['otter a', 'otter otter', 'seal'].map((id) => remoteMessage(id, { text })),
      );
      const queries = ['otter OR seal', '-otter', 'larger:1k OR seal'];
      answers.add(
        JSON.stringify(await Promise.all(queries.map((query) => searchHeaders({ query, limit: 1 })))),
      );
    }
    expect(answers.size).toBe(1);
  });
});
