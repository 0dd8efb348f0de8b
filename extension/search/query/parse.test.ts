import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { ToolError } from '../../../shared/errors.ts';
import { parseAge, parseDate } from './dates.ts';
import { parseQuery } from './parse.ts';
import type { Query } from './query.ts';

const parse = (text: string, warnings = new Set<string>()) =>
  parseQuery(text, { now: 0, content: true, warnings });

function shown(query: Query): string {
  if (query.kind === 'not') return `-${shown(query.child)}`;
  if ('children' in query) return `(${query.children.map(shown).join(query.kind === 'or' ? ' | ' : ' ')})`;
  if (query.kind !== 'text') return Object.values(query).join(':');
  const patterns = query.patterns.map(({ terms, prefix }) => terms.join('_') + (prefix ? '*' : '')).join('/');
  return query.scope === 'words' ? patterns : `${query.scope}:${patterns}`;
}

afterEach(() => vi.unstubAllEnvs());

describe('parseQuery', () => {
  it.each([
    ['a b OR c', '(a (b | c))'],
    ['(a b) OR -c', '((a b) | -c)'],
    ['a AND NOT b or c', '(a -b or c)'],
    ['a | b', '(a | b)'],
    ['-(a OR "b c")', '-(a | b_c)'],
    ['“b c” ORe', '(b_c ore)'],
    ['inv* "annual rep*" "annual rep"*', '(inv* annual_rep* annual_rep*)'],
    ['FROM:(ada OR bob) Subject: "Re: x"', '((from:ada | from:bob) subject:re_x)'],
    ['from:ME to:"Ada <ADA@x.org>" cc:*@x.org', '(me:from to:=ada@x.org cc:@x.org)'],
    ['Re: https://x.org/a?b=1 --force e-mail', '(re https_x_org_a_b_1 force e_mail)'],
    ['"from:ada"', 'from_ada'],
    ['in:"Work/Q1 plans" label:Anywhere', '(folder:Work/Q1 plans anywhere)'],
    ['larger:1.5MB smaller:10k larger:7', '(larger:1572864 smaller:10240 larger:7)'],
    ['rfc822msgid:a@b rfc822msgid:<a@b>', '(rfcMessageId:<a@b> rfcMessageId:<a@b>)'],
    ['*', '()'],
    ['{a b} c', '((a | b) c)'],
    ['-{from:ann (b c) "d e"} f}', '(-(from:ann | (b c) | d_e) f)'],
    ['to:{ann bo}', '(to:ann | to:bo)'],
    ['size:1000000 LARGER_THAN:1k smaller_than:5', '(larger:1000000 larger:1024 smaller:5)'],
    ['newer:2026-03-01T00:00Z older:1772357400', '(after:1772323200000 before:1772357400000)'],
    ['is:Inbox is:sent category:personal', '(folder:inbox folder:sent category:primary)'],
    ['with:me', '(me:from | me:to | me:cc | me:bcc)'],
  ])('reads %s', (text, expected) => expect(shown(parse(text))).toBe(expected));

  it.each([
    ['a "b c', 3, /never closed/],
    ['😀 (b', 3, /never closed/],
    ['a) b', 2, /closes nothing/],
    ['a OR', 3, /after it/],
    ['OR a', 1, /before it/],
    ['a from:', 3, /needs a value/],
    ['in:""', 1, /empty/],
    ['subject:()', 9, /empty/],
    ['a is:snoozed', 3, /not supported/],
    ['is:constructor', 1, /not supported/],
    ['has:drive', 1, /not supported/],
    ['category:reservations', 1, /not supported/],
    ['a deliveredto:x.org', 3, /not supported/],
    ['a AROUND 5 b', 3, /not supported/],
    ['a {b c', 3, /never closed/],
    ['{a (b} c)', 4, /never closed/],
    ['a after:03/04/2026', 3, /ambiguous/],
    ['before:2026-02-30', 1, /not a date/],
    ['after:yesterday', 1, /not a date/],
    ['newer_than:7', 1, /not an age/],
    ['larger:big', 1, /not a size/],
    ['subject:???', 1, /no letter or digit/],
    ['???', 1, /no letter or digit/],
    [`${'x'.repeat(65)}*`, 1, /at most 64/],
    ['('.repeat(1999) + 'a', 34, /nested more than 32/],
  ])('refuses %s', (text, place, message) => {
    expect(() => parse(text)).toThrow(`query, at character ${place}: `);
    expect(() => parse(text)).toThrow(message);
  });

  it.each([
    ['Tom & Jerry', /"&" was passed over/],
    ['body:hello', /body: is not an operator/],
    ['*voice', /only at the end/],
  ])('warns of what it made of %s', (text, message) => {
    const warnings = new Set<string>();
    parse(text, warnings);
    expect([...warnings]).toEqual([expect.stringMatching(message)]);
  });

  it('only ever gives a query, or invalid_input with the place', () => {
    const syntax =
      '( ) " “ - * OR AND NOT | { } : from: subject: in: is: after: older_than: larger: unread me a@b.c 7d';
    const piece = fc.oneof(
      {
        weight: 6,
        arbitrary: fc.constantFrom(...syntax.split(' '), ' ', ' ', '\n', '1 May 2026', '東', '\ud800'),
      },
      { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 4 }) },
    );
    let parsed = 0;
    const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 14 }), (pieces) => {
      const text = pieces.join('');
      try {
        shown(parse(text));
        parsed++;
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        const place = Number(/^query, at character (\d+): /.exec(error.message)?.[1]);
        expect([error.code, place >= 1 && place <= [...text].length + 1]).toEqual(['invalid_input', true]);
      }
    });
    fc.assert(property, { seed: 6, numRuns: 10_000 });
    expect(parsed).toBeGreaterThan(1000);
  });
});

describe('dates', () => {
  it.each([
    ...['2026-03-13', '2026/3/13', '20260313', '13 March 2026', '13th mar. 2026', 'March 13, 2026'].map(
      (text) => [text, '2026-03-13T07:00:00.000Z'],
    ),
    ['13/03/2026', '2026-03-13T07:00:00.000Z'],
    ['3/13/2026', '2026-03-13T07:00:00.000Z'],
    ['3/3/2026', '2026-03-03T08:00:00.000Z'],
    ['2026-03-01 09:30', '2026-03-01T17:30:00.000Z'],
    ['2026-03-01T09:30:05.25Z', '2026-03-01T09:30:05.250Z'],
    ['2026-03-01T09:30:00+05:30', '2026-03-01T04:00:00.000Z'],
    ['2026-03-01t09:30-0100', '2026-03-01T10:30:00.000Z'],
    ['1772357400', '2026-03-01T09:30:00.000Z'],
  ])('reads %s, also without quotes in a query', (text, expected) => {
    vi.stubEnv('TZ', 'America/Los_Angeles');
    expect(new Date(parseDate(text!)).toISOString()).toBe(expected);
    expect(shown(parse(`(after:${text}) a`))).toBe(`(after:${Date.parse(expected!)} a)`);
  });

  it.each(['2026-13-01', '2025-02-29', '0026-01-01', '1 Marzipan 2026', '2026-03-01T25:00', '2026'])(
    'refuses %s',
    (text) => expect(() => parseDate(text)).toThrow(/not a date/),
  );

  it('counts an age back, by the calendar for months and years', () => {
    vi.stubEnv('TZ', 'UTC');
    const ages = ['12h', '7d', '2W', '1m', '14months', '1y'];
    expect(
      ages.map((age) => new Date(parseAge(age, Date.UTC(2026, 2, 31, 12))).toISOString().slice(0, 13)),
    ).toEqual([
      '2026-03-31T00',
      '2026-03-24T12',
      '2026-03-17T12',
      '2026-02-28T12',
      '2025-01-31T12',
      '2025-03-31T12',
    ]);
  });
});
