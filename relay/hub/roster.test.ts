import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LIMITS } from '../../test/link/rig.ts';
import { LastLinkFile } from '../pairing/last-link.ts';
import type { Browser } from './browser.ts';
import { Roster } from './roster.ts';

const DAY = 86_400_000;
let folder: string;
let file: LastLinkFile;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'mailsill-roster-'));
  file = new LastLinkFile(folder, { port: 20_000, secret: 'made up' });
  vi.useFakeTimers();
});
afterEach(async () => {
  vi.useRealTimers();
  await rm(folder, { recursive: true });
});

const browser = ({ sleeps = false, rules = [] as string[] } = {}) =>
  ({
    sleeps,
    accounts: [{ address: 'me@example.com', mode: 'full', limits: { ...LIMITS, rules } }],
  }) as Browser;

function hubWith(...browsers: Browser[]) {
  const roster = new Roster(file);
  for (const each of browsers) roster.add(each);
  return roster;
}

/** How many seconds a call waits, whatever comes of it. */
async function waitOf(roster: Roster, suffices = true, meanwhile = () => {}) {
  const start = performance.now();
  const ended = roster
    .gather(() => suffices, new AbortController().signal)
    .catch(() => {})
    .then(() => performance.now());
  meanwhile();
  await vi.advanceTimersByTimeAsync(60_000);
  return ((await ended) - start) / 1000;
}

test.each([
  [30_000, true],
  [40_000, false],
])('%i ms after a second browser left, the next hub waits for it: %s', async (absence, waits) => {
  const [stays, leaves] = [browser(), browser()];
  const first = hubWith(stays, leaves);
  first.remove(leaves);
  vi.advanceTimersByTime(absence);
  first.close();
  expect((await waitOf(hubWith(stays), false)) > 10).toBe(waits);
});

test.each([
  [true, 42],
  [false, 4],
])(
  'a day after a browser that sleeps (%s) was linked, a new hub waits %i s, and only once',
  async (sleeps, wait) => {
    hubWith(browser({ sleeps })).close();
    vi.advanceTimersByTime(DAY);
    const next = hubWith();
    expect([await waitOf(next), await waitOf(next)]).toEqual([wait, 4]);
  },
);

test('the first browser to wake does not answer for one that still sleeps', async () => {
  const [first, second] = [browser({ sleeps: true }), browser({ sleeps: true })];
  hubWith(first, second).close();
  vi.advanceTimersByTime(DAY);
  const next = hubWith(first);
  expect(await waitOf(next, true, () => setTimeout(() => next.add(second), 39_000))).toBe(39);
});

test('a stricter browser is waited for when it drops out, and for a short time by later hubs', async () => {
  const [lax, strict] = [browser({ sleeps: true }), browser({ sleeps: true, rules: ['a'] })];
  const first = hubWith(lax, strict);
  first.remove(strict);
  expect(await waitOf(first)).toBe(36);
  first.close();
  expect(await waitOf(hubWith(lax))).toBe(15);
  vi.advanceTimersByTime(8 * DAY);
  expect(await waitOf(hubWith(lax))).toBe(0);
});

test('no wait grows when the clock is set back', async () => {
  const only = browser();
  const roster = hubWith(only);
  roster.remove(only);
  expect(await waitOf(roster, true, () => vi.setSystemTime(Date.now() - DAY))).toBe(36);
  expect(await waitOf(hubWith())).toBe(4);
});
