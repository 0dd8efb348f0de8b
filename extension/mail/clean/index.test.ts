import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FORMS } from '../../../test/cleaning.ts';
import { cleanBody, htmlToText, renderBody } from './index.ts';

const SEEDED = { seed: 7, numRuns: 500 };

function whole(body: { html?: string | null; text?: string | null; css?: string }, subject = 'Re: Plan') {
  const { parts, hiddenText } = cleanBody({ html: null, text: null, ...body, subject });
  return { text: parts.map((part) => part.text).join(''), hiddenText };
}

const soup = (pieces: string[], separator = '') =>
  fc
    .array(
      fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: 'binary', maxLength: 4 }),
      ),
      {
        maxLength: 40,
        size: 'max',
      },
    )
    .map((list) => list.join(separator));

describe('a body with both forms', () => {
  it.each([
    [
      '<p>Meet at 9</p>',
      '____\nplans mailing list\nTo leave it, write to plans-leave@example.org',
      'Meet at 9',
    ],
    ['<p>Total 42.10</p>', 'View this email in your browser', 'Total 42.10'],
    ['<html><body> </body></html>', 'Meet at 9', 'Meet at 9'],
    ['<img src="cid:a">', 'Meet at 9', 'Meet at 9'],
    ['<img src="cid:a" alt="Total 42.10">', 'View it online', 'View it online\n\n![Total 42.10]'],
  ])('reads %s beside %j', (html, text, expected) => expect(whole({ html, text }).text).toBe(expected));

  it('has no parts when it has no text', () => {
    expect(cleanBody({ html: null, text: ' \n', subject: null })).toEqual({ parts: [], hiddenText: false });
  });
});

describe.each(Object.entries(FORMS))('characters %s', (_, form) => {
  it.each([
    ['pa\u200by\u2060 \u200dnow', 'pay now'],
    ['hi\u{e0069}\u{e0067}\u{e006e}', 'hi'],
    ['\u202egnp.exe\u202c', 'gnp.exe'],
    ['😀\ufe0f\ufe01\ufe02\u{e0100}\u{e0101}', '😀\ufe0f'],
    ['ü € "\x13', 'ü € "'],
  ])('drops and reports what is invisible in %j', (source, text) => {
    expect(whole(form(source))).toEqual({ text, hiddenText: true });
  });

  it.each(['👩🏽‍💻 ❤️‍🔥 1️⃣', '🏴󠁧󠁢󠁳󠁣󠁴󠁿', 'می\u200cخواهم', 'क्\u200dष', 'שלום\u200f (1)', '葛\u{e0100}'])(
    'keeps %j',
    (text) => {
      expect(whole(form(text))).toEqual({ text, hiddenText: false });
    },
  );

  it.each([
    ['a\ud83d b', 'a\ufffd b'],
    ['\ufeffsoft\xadly', 'softly'],
    ['\xb7\x85\x92', '·…’'],
  ])('mends %j', (source, text) => expect(whole(form(source))).toEqual({ text, hiddenText: false }));

  it('reads plain text back as it was written', () => {
    const pieces = [
      'word',
      ' ',
      '   ',
      '\t',
      '\n',
      '\n\n\n',
      '> ',
      '-- ',
      '<b>',
      '&amp;',
      '*_#',
      'ada@example.org',
    ];
    pieces.push(`https://example.com/${'long/'.repeat(9)}?a=1&b=%20`, 'www.example.com', 'é😀');
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30 }), (list) => {
        const text = `  start${list.join('')}end`;
        const withoutBlanks = (lines: string) => lines.replace(/^[ \t]+$/gm, '');
        expect(withoutBlanks(whole(form(text)).text)).toBe(withoutBlanks(text));
      }),
      SEEDED,
    );
  });
});

describe('any input', () => {
  const TAGS = 'p div table tr td th li ol ul blockquote pre a b s sup h1 br hr span option dd'.split(' ');
  const MARKUP = TAGS.flatMap((tag) => [`<${tag}>`, `</${tag}>`]);
  MARKUP.push('<a href="https://example.com/">', '<td colspan=2 rowspan=3>', '<img alt=x>', '&nbsp;', '\n');

  it('gives well-formed text with LF line ends', () => {
    const broken = [
      '<',
      '>',
      '"',
      '<!--',
      '<style>',
      '</style>',
      '<p style="',
      '@media{',
      '}',
      '.a{display:none',
      '&#',
    ];
    broken.push(
      '&#xd800;',
      '&#13;',
      '\r',
      '\ud83d',
      '\ude00',
      '<a href="http://%\ud800">',
      '<img alt="\udc00">',
    );
    const input = soup([...MARKUP, ...broken]);
    fc.assert(
      fc.property(input, input, (html, other) => {
        for (const body of [{ html, css: other }, { text: html }])
          expect(whole(body).text).not.toMatch(/[\p{Cs}\r]/u);
      }),
      SEEDED,
    );
  });

  it('keeps every visible word, in order', () => {
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...MARKUP, '§', '§', '§', '§'), { maxLength: 80, size: 'max' }),
        (list) => {
          let count = 0;
          const html = list.join('').replaceAll('§', () => `w${count++}w`);
          const words = htmlToText(html).text.match(/w\d+w/g) ?? [];
          expect(words).toEqual(Array.from({ length: count }, (_, index) => `w${index}w`));
        },
      ),
      { ...SEEDED, numRuns: 2000 },
    );
  });

  it('is divided into parts that join to the whole, and reports every cut', () => {
    const lines = [
      '',
      'Fine by me.',
      '> old',
      '>',
      '-- ',
      '--',
      'Bo',
      'Sent from my iPhone',
      'P.S. cake',
      '____',
    ];
    lines.push(
      'Yes. On 2 Mar 2026 09:15, ada@example.org wrote:',
      'From: ada@example.org\nSent: 09:15',
      'a mailing list',
    );
    fc.assert(
      fc.property(soup(lines, '\n'), (text) => {
        const { parts } = cleanBody({ html: null, text, subject: 'Re: Plan' });
        const all = whole({ text }, 'Fwd: Plan').text;
        expect(parts.map((part) => part.text).join('')).toBe(all);
        expect(parts.map((part) => part.text)).not.toContain('');
        const shown = renderBody(parts, { includeQuoted: false });
        expect(shown.omissions.length > 0).toBe(shown.text !== all);
      }),
      { ...SEEDED, numRuns: 2000 },
    );
  });

  it.each(['<div>', '<b>', '<blockquote>x', '<ul><li>x', '<table><tr><td>x<td>', '<span></p></i>'])(
    'reads %s nested 100,000 deep',
    (open) => {
      const { text } = whole({ html: `${open.repeat(100_000)}core` });
      expect(text.endsWith('core')).toBe(true);
      expect(text.length).toBeLessThan(4_000_000);
    },
  );

  it('reads a body of 16 MiB whole', () => {
    const text = 'A line of a long report.\n'.repeat(680_000).trimEnd();
    expect(whole({ text }).text === text).toBe(true);
    expect(whole({ html: text.replaceAll('\n', '<br>\n') }).text === text).toBe(true);
  });
});
