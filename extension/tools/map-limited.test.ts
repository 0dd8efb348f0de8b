import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { mapLimited } from './map-limited.ts';

it('keeps the order, with no more under way than the limit', async () => {
  const counts: number[] = [];
  let underWay = 0;
  const results = await mapLimited([9, 1, 7, 2, 5, 3, 1], 4, async (delay) => {
    counts.push(++underWay);
    await sleep(delay);
    underWay--;
    return delay;
  });
  expect(results).toEqual([9, 1, 7, 2, 5, 3, 1]);
  expect(Math.max(...counts)).toBe(4);
});
