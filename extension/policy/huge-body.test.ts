import { afterEach, expect, it, vi } from 'vitest';
import { atOnce, TimeSlice } from '../../shared/time-slice.ts';
import { emptyCache, fillCache, remoteMessage } from '../../test/cache.ts';
import { searcher } from '../../test/search-rig.ts';
import { cleanBody } from '../mail/clean/index.ts';
import { maskSecrets } from '../mail/mask/index.ts';
import { sorting } from '../text-index/sorting.ts';

const lines = Array.from({ length: 30_000 }, (_, i) => `Line ${i} of a long mail & some words ü`);
const text = lines.join('\n');
const escaped = lines.map((line) => line.replace('&', '&amp;'));
const BODIES = {
  plain: { html: null, text: lines.join('\r\n') },
  converted: { html: `<div>${escaped.join('<br>\r\n')}</div>`, text: null },
  html: { html: `<div title="&quot;">${escaped.join('</div><!-- a --><div>')}`, text: null },
};

afterEach(() => vi.restoreAllMocks());

it.each(Object.entries(BODIES))('cleans a huge %s body as a small one', (_, body) => {
  expect(cleanBody({ ...body, subject: '' }).parts).toEqual([{ kind: 'new', text }]);
});

it.each(Object.entries(BODIES))('can pause all through the intake of a huge %s body', async (_, body) => {
  const cache = await emptyCache();
  vi.spyOn(TimeSlice.prototype, 'isOver', 'get').mockReturnValue(true);
  const turns = vi.spyOn(TimeSlice.prototype, 'giveWay');
  const content = { ...body, truncated: false, encrypted: false, attachments: [] };
  await fillCache(cache, { messages: [remoteMessage('huge', { content })] });
  // Cleaning, masking and indexing each pause after about 100,000 characters.
  expect(turns.mock.calls.length).toBeGreaterThan((3 * text.length) / 140_000);
  vi.restoreAllMocks();
  expect((await searcher([cache]).search('"line 29999 of a long mail"')).total).toBe(1);
});

it('lets reads go on while a huge body is split into terms', async () => {
  const cache = await emptyCache();
  const index = cache.indexes.contentIndex;
  const stage = index.stage.bind(index);
  const readsMeanwhile: boolean[] = [];
  vi.spyOn(TimeSlice.prototype, 'isOver', 'get').mockReturnValue(true);
  vi.spyOn(index, 'stage').mockImplementation(async (documents) => {
    let hasRead = false;
    void cache.read(async () => (hasRead = true));
    const publish = await stage(documents);
    if (documents.length > 0) readsMeanwhile.push(hasRead);
    return publish;
  });
  await fillCache(cache, { messages: [remoteMessage('huge', { text })] });
  expect(readsMeanwhile).toEqual([true]);
});

it('masks a secret wherever the pieces of a long text meet', () => {
  const link = 'https://click.example.net/Zk3Jd92LmQp0';
  const secrets = `482913 is your verification code. Your order 551234 stays. Reset your password: ${link}`;
  const filler = 'word '.repeat(20_000);
  for (const seam of [98_000, 100_000]) {
    for (let shift = 0; shift < 130; shift += 10) {
      const whole = `${link} ${filler.slice(0, seam - shift - 40)} ${secrets} ${filler}`;
      const expected = whole.replace('482913', '[redacted code]').replaceAll(link, '[redacted link]');
      expect(maskSecrets(whole).text === expected).toBe(true);
    }
  }
});

it('sorts the terms of a huge body in steps, in the usual order', () => {
  const terms = Array.from({ length: 120_000 }, (_, i) => ((i * 7919) % 120_011).toString(36));
  expect([...sorting(terms)].length).toBeGreaterThan(10);
  expect(atOnce(sorting(terms)).join()).toBe(terms.toSorted().join());
});
