import { afterEach, expect, test, vi } from 'vitest';
import { fromDateField, monthsAgo, toDateField } from './days.ts';

afterEach(() => vi.unstubAllEnvs());

test.each(['America/Los_Angeles', 'Pacific/Auckland'])('a day is the local one in %s', (zone) => {
  vi.stubEnv('TZ', zone);
  const time = fromDateField('2026-03-08');
  expect(new Date(time).getHours()).toBe(0);
  expect(toDateField(time)).toBe('2026-03-08');
});

test('a month before the 31st of March is the end of February', () => {
  expect(toDateField(monthsAgo(1, new Date(2026, 2, 31, 15)))).toBe('2026-02-28');
  expect(toDateField(monthsAgo(3, new Date(2026, 0, 15)))).toBe('2025-10-15');
});
