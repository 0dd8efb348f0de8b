import { expect, it } from 'vitest';
import { measureSizes, type Sizes } from '../bench/work/sizes.ts';
import { hasSharedData } from '../shared-data.ts';

const share = ({ compact, full }: Sizes) => compact / full;

it.skipIf(!hasSharedData)('the compact view of public list mail costs about half', async () => {
  const { threadRows, messageRows, threads, receipts, triage, triageCalls } = await measureSizes('gmail');
  expect(Math.max(share(threadRows), share(messageRows))).toBeLessThanOrEqual(0.5);
  expect(share(threads)).toBeLessThanOrEqual(0.55);
  expect(share(receipts)).toBeLessThanOrEqual(0.6);
  expect([triage.count, triageCalls]).toEqual([33, 3]);
  expect(triage.compact).toBeLessThanOrEqual(75_000);
});
