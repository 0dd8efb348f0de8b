import { expect, it } from 'vitest';
import { unsubscribeLinksIn } from './unsubscribe.ts';

const URL = 'https://t.example.com/c/1';

it.each([
  [`Unsubscribe <${URL}> | Shop <${URL}2>`, [URL]],
  [`Shop <${URL}2>\nClick here <${URL}> to unsubscribe.`, [URL]],
  [`Tired of us? To opt out, visit:\n\n${URL}.`, [URL]],
  [`Newsletter abbestellen <${URL}>`, [URL]],
  [`Leave <https://example.com/unsubscribe?u=1>`, ['https://example.com/unsubscribe?u=1']],
  ['To unsubscribe send an email to dev-leave@example.org', ['mailto:dev-leave@example.org']],
  [`${URL}2\nTo unsubscribe: ${URL}`, [URL]],
  [
    'dev-subscribe@example.org\nTo unsubscribe,\nwrite to dev-off@example.org',
    ['mailto:dev-off@example.org'],
  ],
  [`Unsubscribe | Shop <${URL}>`, []],
  [`Unsubscribe\nOur shop <${URL}>`, []],
  [`Unsubscribe <[redacted link]> or shop <${URL}>`, []],
  [`You can unsubscribe at any time, as our privacy policy <${URL}> says.`, []],
  [`I had to unsubscribe. Read ${URL}`, []],
  [`> Unsubscribe <${URL}>\nWhy?`, []],
  ['Unsubscribe <ftp://example.com/leave>', []],
])('finds the way to leave in %j', (text, targets) => {
  expect(unsubscribeLinksIn([{ kind: 'new', text }], true)).toEqual(targets);
});

it("takes no bare address from a person's mail", () => {
  const text = 'To opt out of the pension scheme, write to hr@example.org';
  expect(unsubscribeLinksIn([{ kind: 'new', text }], false)).toEqual([]);
});
