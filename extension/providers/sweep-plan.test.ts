import { describe, expect, it } from 'vitest';
import { synced } from '../../test/gmail/rig.ts';
import type { MapCache } from '../../test/map-cache.ts';
import { mailboxOf, syncedRig } from '../../test/outlook/rig.ts';
import { afterSweepPage, type SweepProgress } from './sweep-plan.ts';

const DAY = 86_400_000;

/** Sweeps a mailbox of `size` messages in pages of 100, and gives where each sweep's pages began. */
function pagesOf(size: number, sweeps: number, msSinceLast: number) {
  let progress: SweepProgress<number> = { sweep: null, sweepAllowance: null, nextSlice: null };
  return Array.from({ length: sweeps }, () => {
    const pages: number[] = [];
    do {
      const at = progress.sweep ?? 0;
      pages.push(at);
      progress = afterSweepPage(progress, { msSinceLast }, 100, at + 100 < size ? at + 100 : null);
    } while (progress.sweep !== null);
    return pages;
  });
}

it('lists the recent mail daily and all the rest in turn, at one cost for any size', () => {
  const sweeps = pagesOf(102_000, 6, DAY);
  expect(sweeps.map((pages) => pages.length)).toEqual([220, 220, 220, 220, 220, 220]);
  expect(sweeps.every((pages) => pages.includes(0) && pages.includes(1900))).toBe(true);
  expect(new Set(sweeps.slice(0, 5).flat()).size).toBe(1020);
  expect(sweeps[5]).toEqual(sweeps[0]);
  expect(pagesOf(1_000_000, 1, 9 * DAY)[0]).toHaveLength(220);
});

it("shares a day's cost among more frequent sweeps", () => {
  expect(pagesOf(1_000_000, 4, DAY / 4).flat()).toHaveLength(220);
  expect(pagesOf(1_000_000, 1, 15_000)[0]).toHaveLength(8);
});

const RIGS: Record<string, (count: number) => Promise<MapCache>> = {
  gmail: async (count) => (await synced(count)).rig,
  outlook: (count) => syncedRig(mailboxOf(count, ['Inbox', 'Work'])),
};

describe.each(Object.entries(RIGS))('%s', (_, rigOf) => {
  it('mends recent mail at each routine sweep, and old mail when its slice comes', async () => {
    const rig = await rigOf(2400);
    rig.sweepScope = { msSinceLast: 0 };
    const byAge = [...rig.messages.values()].sort((a, b) => b.receivedAt - a.receivedAt);
    const [recent, old] = [byAge[250], byAge[2390]];
    const spoil = (message: typeof old) =>
      rig.messages.set(message.remoteId, { ...message, version: 'spoilt' });
    const isMended = ({ remoteId, version }: typeof old) => rig.messages.get(remoteId)?.version === version;
    const mended: boolean[] = [];
    spoil(old);
    while (!mended.includes(true) && mended.length < 10) {
      spoil(recent);
      rig.rowsRead = 0;
      await rig.run('sweep');
      expect(rig.rowsRead).toBeLessThan(2500);
      expect(isMended(recent)).toBe(true);
      mended.push(isMended(old));
    }
    expect(mended.length).toBeGreaterThan(2);
    expect(mended.at(-1)).toBe(true);
  });
});
