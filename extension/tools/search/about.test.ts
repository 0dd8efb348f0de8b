import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { emptyCache, fillCache, remoteMessage } from '../../../test/cache.ts';
import { searcher } from '../../../test/search-rig.ts';
import { AccountCache } from '../../store/account-cache.ts';
import { DEFAULT_SHAPE } from '../../text-index/shape.ts';

// Small enough for a vocabulary to have many pages.
Object.assign(DEFAULT_SHAPE, { pageBytes: 200, positionPageBytes: 64 });

const person = (email: string, name = '') => ({ name, email });
const MAIL: Record<string, Parameters<typeof remoteMessage>[1]> = {
  m1: { text: 'Both invoices are attached. The policies were renewed' },
  m2: { text: `${'Guten Tag. '.repeat(40)}Ihre Stromrechnungen für März` },
  m3: { text: 'Gruß von Herrn Müller' },
  m4: { text: 'Frau Schroeder kommt' },
  m5: { text: 'Call O’Brien; the wi-fi is down' },
  m6: { text: `${'Please pay soon. '.repeat(30)}IBAN DE89 3704 0044 0532 0130 00` },
  m7: { text: 'Ring (555) 010-4477' },
  m8: { text: 'It comes to $1,250.00' },
  m9: { text: 'Parcel 1Z999AA10123456784' },
  m10: { text: 'Les chambres sont réservées' },
  m11: { text: 'Las reuniones de vecinos' },
  m12: { text: 'Die Verträge der Wohnung' },
  m13: { text: 'Your timesheet for flight BA117 and 7300 miles' },
  m14: { text: '欢迎使用阿里云服务' },
  m15: { text: 'We recieved the sofa', from: person('jorg@moebel.example', 'Jörg Köhler') },
  m16: { text: 'Not the same: 4477, 555 and 010; 0130 3704 DE89 00 0532 0044' },
  m17: { text: 'Nothing', subject: 'm17 Plumbers', cc: [person('carol@example.com')] },
  m19: {
    text: 'GB29NWBK60161331926819, Steuererklärung, ticket 93-4417',
    from: person('wt@example.net', 'Will Turner'),
  },
  m20: { text: 'Plumber', folderIds: ['junk'] },
  m18: { text: 'A zeppelin', folderIds: ['trash'] },
};
const namesOf = (rows: any[]) => rows.map(({ subject }) => subject.split(' ')[0]);

describe.each(['memory', 'segments'])('with the index in %s', (place) => {
  let tools: ReturnType<typeof searcher>;
  beforeAll(async () => {
    const cache = await emptyCache(`${place}@example.com`);
    await fillCache(cache, { messages: Object.entries(MAIL).map(([id, mail]) => remoteMessage(id, mail)) });
    if (place === 'segments') await cache.tidy(() => true);
    tools = searcher([
      place === 'memory' ? cache : await cache.close().then(() => AccountCache.open(cache, 0)),
    ]);
  });

  it.each([
    ['invoice', 'm1', 'invoices'],
    ['policy', 'm1', 'policies'],
    ['renewing', 'm1', 'renewed'],
    ['invocies', 'm1', 'invoices'],
    ['received', 'm15', 'recieved'],
    ['rechnung', 'm2', 'Stromrechnungen'],
    ['Mueller', 'm3', 'Müller'],
    ['Schröder', 'm4', 'Schroeder'],
    ['obrien', 'm5', 'O’Brien'],
    ['wifi', 'm5', 'wi-fi'],
    ['DE89370400440532013000', 'm6', 'DE89 3704'],
    ['DE8937 040044 053201 3000', 'm6', 'DE89 3704'],
    ['5550104477', 'm7', '010-4477'],
    ['555.0104477', 'm7', '010-4477'],
    ['+15550104477', 'm7', '010-4477'],
    ['5550–104–477 2pm', 'm7', '010-4477'],
    ['gb29 nwbk 6016 1331 9268 19', 'm19', 'GB29'],
    ['934417', 'm19', '93-4417'],
    ['erklaerung', 'm19', 'Steuererklärung'],
    ['what did Will write?', 'm19', 'GB29'],
    ['1250', 'm8', '1,250.00'],
    ['1Z 999 AA1 01 2345 6784', 'm9', '1Z999'],
    ['réserver', 'm10', 'réservées'],
    ['reunión', 'm11', 'reuniones'],
    ['vertrag', 'm12', 'Verträge'],
    ['vertraege', 'm12', 'Verträge'],
    ['time sheet', 'm13', 'timesheet'],
    ['BA 117', 'm13', 'BA117'],
    ['7,300.00', 'm13', '7300'],
    ['阿里云的账单', 'm14', '阿里云'],
  ])('finds %s by about, and in near', async (words, name, shown) => {
    const { results } = await tools.search({ about: words });
    expect([namesOf(results)[0], results[0].snippet]).toEqual([name, expect.stringContaining(shown)]);
    const exact = await tools.search(`"${words}"`);
    expect([exact.total, exact.results, namesOf(exact.near)[0]]).toEqual([0, [], name]);
  });

  it('takes a question, in which no word is syntax and the little words match nothing', async () => {
    const found = await tools.search({
      about: 'What was the "email from:x -about (renewing a xylophone policy*?',
    });
    expect(namesOf(found.results)).toEqual(['m1']);
    expect(found.warnings).toContain('No stored mail has the word "xylophone".');
    expect(namesOf((await tools.search({ about: 'were the' })).results)[0]).toBe('m1');
  });

  it('does not take groups in another order for the number', async () => {
    expect(namesOf((await tools.search({ about: '5550104477' })).results)).toEqual(['m7']);
  });

  it('keeps to the other arguments', async () => {
    expect((await tools.search({ about: 'invoice sofa' })).total).toBe(2);
    expect(namesOf((await tools.search({ about: 'invoice sofa', from: 'jorg' })).results)).toEqual(['m15']);
    expect(namesOf((await tools.search({ about: 'invoice sofa', query: '-sofa' })).results)).toEqual(['m1']);
    expect(await tools.search({ about: 'zeppelins' })).toMatchObject({ total: 0, more_in_spam_or_trash: 1 });
  });

  it.each([
    [{ query: 'from:koehler' }, ['m15']],
    [{ from: 'jorg@moebl.example', query: 'sofas' }, ['m15']],
    [{ query: 'subject:plumber' }, ['m17']],
    [{ query: 'plumber' }, ['m17']],
    [{ query: '{from:turnr from:billing}' }, ['m19']],
    [{ query: 'invoice from:jorg@moebel.example' }, []],
    [{ query: 'invoice is:unread' }, []],
    [{ query: 'invoice -policies' }, []],
  ])('forgives the words of %j, and keeps its filters', async (args, names) => {
    const { total, near } = await tools.search(args);
    expect([total, namesOf(near)]).toEqual([0, names]);
  });

  it('names each of several people whom no mail has', async () => {
    expect((await tools.search('from:(turnr OR billing)')).warnings).toEqual([
      'No stored mail matches from:"turnr".',
      'No stored mail matches from:"billing".',
    ]);
  });

  it('has no near where something matches, or where no word was asked for', async () => {
    expect(await tools.search('invoices')).not.toHaveProperty('near');
    expect(await tools.search('is:unread')).not.toHaveProperty('near');
  });

  it('looks only at headers in the metadata tool', async () => {
    expect(namesOf((await tools.searchHeaders({ about: 'plumber invoice' })).results)).toEqual(['m17']);
    expect((await tools.searchHeaders('invoice')).near).toEqual([]);
  });

  it('says what is wrong with a description', async () => {
    await expect(tools.search({ about: '?!' })).rejects.toThrow('about: "?!" has no letter or digit');
    const long = Array.from({ length: 60 }, (_, i) => `w${'abcdefgh'[i % 8]}${'abcdefgh'[i >> 3]}`).join(' ');
    expect((await tools.search({ about: long })).warnings[0]).toMatch(/first 50 words/);
  });
});

it.each([
  ['more of the words', 'red bicycle and bell', 'red bicycle and seat', 'red bicycle bell'],
  ['words that stand together', 'a red bicycle b c d e f', 'a red b c d e f bicycle', 'red bicycle'],
  ['the very word', 'one renewal', 'one renewed', 'renewal'],
  ['a word that comes early', `bell ${'x '.repeat(60)}`, `${'x '.repeat(60)} bell`, 'bell'],
])('puts %s first, though the other mail is newer', async (_, better, worse, about) => {
  const cache = await emptyCache();
  const messages = [
    remoteMessage('m1', { text: better, receivedAt: 0 }),
    remoteMessage('m2', { text: worse, receivedAt: Date.now() }),
  ];
  await fillCache(cache, { messages });
  expect(namesOf((await searcher([cache]).search({ about })).results)).toEqual(['m1', 'm2']);
});

it('gives each match once, in one order, however the index lies and whatever mail comes between pages', async () => {
  const word = fc.constantFrom(
    'lease',
    'leases',
    'sublease',
    'laese',
    'car',
    'cars',
    'the',
    'wi',
    'fi',
    'wifi',
    'x',
  );
  const text = (maxLength: number) =>
    fc.array(word, { minLength: 1, maxLength }).map((list) => list.join(' '));
  let rows = 0;
  const property = fc.asyncProperty(
    fc.array(text(9), { maxLength: 14, size: 'max' }),
    text(4),
    text(9),
    async (texts, about, late) => {
      const cache = await emptyCache();
      await fillCache(cache, { messages: texts.map((text, i) => remoteMessage(`m${i}`, { text })) });
      const { search, pages } = searcher([cache]);
      const whole = namesOf((await search({ about, limit: 100 })).results);
      await cache.tidy(() => true);
      let added = 0;
      const arrive = () => fillCache(cache, { messages: [remoteMessage(`n${added++}`, { text: late })] });
      const paged = namesOf(await pages({ about, limit: 3 }, async () => (added < 4 ? arrive() : undefined)));
      expect(paged.filter((name) => name.startsWith('m'))).toEqual(whole);
      rows += whole.length;
      await cache.close();
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 40 });
  expect(rows).toBeGreaterThan(100);
});
