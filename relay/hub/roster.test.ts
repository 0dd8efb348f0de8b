import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LastLinkFile } from '../pairing/last-link.ts';
import type { Browser } from './browser.ts';
import { Roster } from './roster.ts';

test.each([
  [30_000, true],
  [40_000, false],
])('%i ms after a second browser left, the next hub waits for it: %s', async (absence, waits) => {
  const folder = await mkdtemp(join(tmpdir(), 'mailsill-roster-'));
  vi.useFakeTimers();
  onTestFinished(async () => {
    vi.useRealTimers();
    await rm(folder, { recursive: true });
  });
  const file = new LastLinkFile(folder, { port: 20_000, secret: 'made up' });
  const [stays, leaves] = [{}, {}] as Browser[];
  const first = new Roster(file);
  first.add(stays!);
  first.add(leaves!);
  first.remove(leaves!);
  vi.advanceTimersByTime(absence);
  first.close();

  const next = new Roster(file);
  next.add(stays!);
  let isWaiting = true;
  void next.gather(() => false, new AbortController().signal).then(() => (isWaiting = false));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(isWaiting).toBe(waits);
});
