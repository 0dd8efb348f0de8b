import { expect, it } from 'vitest';
import { emptyCache, fillCache, remoteMessage } from '../../test/cache.ts';
import { changePolicy } from '../policy/change.ts';

it('never serves a row that was replaced, removed or dropped since it was loaded', async () => {
  const cache = await emptyCache();
  await fillCache(cache, {
    messages: ['a', 'b', 'c'].map((id) => remoteMessage(id, { text: `Body ${id}` })),
  });
  await cache.preload(1);
  const bodies = async () => (await cache.contents([0, 1, 2])).map((row) => row?.parts[0]?.text);

  await fillCache(cache, {
    messages: [remoteMessage('a', { subject: 'Edited', text: 'New', contentVersion: '2' })],
    removed: ['b'],
  });
  expect(await cache.rows([0, 1])).toMatchObject([{ headers: { subject: 'Edited' } }, undefined]);
  expect(await bodies()).toEqual(['New', undefined, 'Body c']);

  await changePolicy(cache, { mode: 'metadata' }, 0, () => {});
  expect(await bodies()).toEqual([undefined, undefined, undefined]);
});
