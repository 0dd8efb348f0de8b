import { expect, it } from 'vitest';
import { formatAddress } from './address.ts';

it.each([
  ['Ada Byron', 'Ada Byron <ada@example.org>'],
  ['', 'ada@example.org'],
  ['ADA@example.org', 'ada@example.org'],
  ["Dr. Zoë O'Neil (Sales)", "Dr. Zoë O'Neil (Sales) <ada@example.org>"],
  ['Byron, Ada', '"Byron, Ada" <ada@example.org>'],
  ['Bank <help@bank.example>', '"Bank <help@bank.example>" <ada@example.org>'],
  ['a" \\', '"a\\" \\\\" <ada@example.org>'],
  ['Ada\r\nByron\u2028', 'Ada Byron <ada@example.org>'],
])('formats the name %j', (name, expected) => {
  expect(formatAddress({ name, email: 'ada@example.org' })).toBe(expected);
});
