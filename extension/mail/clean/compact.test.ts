import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FORMS } from '../../../test/cleaning.ts';
import { cleanBody, compactBody } from './index.ts';

const ON = 'On Mon, 2 Mar 2026 at 09:15, Ada Byron <ada@example.org> wrote:';
const quoted = (count: number, mark = '> ') =>
  Array.from({ length: count }, (_, i) => `${mark}line ${i + 1}`).join('\n');
const compact = (text: string, subject = 'Re: Plan') =>
  compactBody([{ kind: 'new', text }], { subject, includeQuoted: false, earlier: [quoted(9, ''), 'a'] });

describe('quotes', () => {
  it('are cut to the last lines before each answer', () => {
    expect(
      compact(`${ON}\n${quoted(9)}\n>\n\nYes.\n\n${quoted(2)}\nNo.\n>>> a\n${quoted(5)}\nMaybe.`),
    ).toEqual({
      text: `> […]\n> line 7\n> line 8\n> line 9\n\nYes.\n\n${quoted(2)}\nNo.\n> […]\n> line 3\n> line 4\n> line 5\nMaybe.`,
      omissions: ['quotes_shortened'],
    });
  });

  it("leave the writer's words on the line of an attribution", () =>
    expect(compact(`Go ahead. ${ON}\n${quoted(9)}\nYes.`).text).toMatch(/^Go ahead\. \n> \[…\]\n> line 7/));

  it('are cut within an indented quote, whose other lines may be answers', () =>
    expect(compact(`${ON}\n\n    Well?\n${quoted(9, '    > ')}\n    Yes.`).text).toBe(
      `${ON}\n\n    Well?\n> […]\n    > line 7\n    > line 8\n    > line 9\n    Yes.`,
    ));

  it('lose no line that neither an attribution nor earlier mail vouches for', () => {
    const log = Array.from({ length: 6 }, (_, i) => `> step ${i} failed`).join('\n');
    const own = `Here is what the log printed.\n\n${log}\n\nAny idea?\n`;
    expect(compact(own)).toEqual({ text: own, omissions: [] });
    expect(compact(`${ON}\n${quoted(9)}\n\n${log}\n\nAny idea?`).text).toBe(`> […]\n${log}\n\nAny idea?`);
  });

  it('keep the end of a long paragraph', () => {
    const { text } = compact(`${ON}\n> ${'word '.repeat(300)}Which day?\n\nTuesday.`);
    expect(text).toMatch(/^> \[…\] (word ){25,30}Which day\?\n\nTuesday\.$/);
  });

  it.each([
    ['a log that the writer presents', `${ON}\n> Why?\n\nIt says:\n\n${quoted(9)}\n\nSo there.`, 'Re: Plan'],
    ['a code block', `Like this.\n\`\`\`\n${quoted(9)}\n\`\`\`\nSee?`, 'Re: Plan'],
    ['a session', `${ON}\n> Why?\n\nIt works here.\n${quoted(9, '>>> ')}\nSee?`, 'Re: Plan'],
    ['lines outside a reply', `A poem.\n${quoted(9)}\nNice?`, 'Poem'],
    ['a forward', `${ON}\n${quoted(9)}\nYes.`, 'Fwd: Plan'],
    ['a forward in a reply', `Look.\n\n> Begin forwarded message:\n${quoted(9)}\n\nBye`, 'Re: Plan'],
    ['a quote that nothing answers', `FYI\n\n${ON}\n${quoted(9)}`, 'Re: Plan'],
  ])('stay whole in %s', (_, text, subject) =>
    expect(compact(text, subject)).toEqual({ text, omissions: [] }),
  );

  it('stay whole in a tail that is asked for, even above a signature', () => {
    const text = `Yes.\n\n${ON}\n${quoted(9)}\n\n-- \nBo`;
    const { parts } = cleanBody({ html: null, text, subject: 'Re: Plan' });
    expect(compactBody(parts, { subject: 'Re: Plan', includeQuoted: true, earlier: [quoted(9)] })).toEqual({
      text,
      omissions: [],
    });
  });
});

describe('links', () => {
  const path = 'x'.repeat(60);

  it.each([
    [`Track it <https://t.example.com/${path}>.`, 'Track it <t.example.com/…>.'],
    [`Pay <https://bank.example@evil.example:8443?${path}>`, 'Pay <evil.example:8443/…>'],
    [`Pay <https://evil.example\\@bank.example/${path}>`, 'Pay <evil.example/…>'],
  ])('keep their words and their real host: %s', (text, expected) =>
    expect(compact(text)).toEqual({ text: expected, omissions: ['links_shortened'] }),
  );

  it.each([
    'Order <https://example.com/orders/17>',
    `Unclosed <https://${'a@'.repeat(100_000)}`,
    `I typed https://example.com/${path} myself`,
  ])('stay whole if short, unclosed or bare (%#)', (text) =>
    expect(compact(text)).toEqual({ text, omissions: [] }),
  );
});

it.each(Object.entries(FORMS))("no word of the author's own is lost, in plain text %s", (_, form) => {
  const size = fc.integer({ min: 1, max: 9 });
  const kinds = [
    'quote',
    'quote',
    'nested',
    'answer',
    'answer',
    'presented',
    'unpresented',
    'beside',
    'code',
    'session',
    'link',
    'typed',
  ];
  const block = fc.record({ kind: fc.constantFrom(...kinds), size, gap: fc.constantFrom('\n', '\n\n') });
  let shortened = 0;
  const property = fc.property(fc.boolean(), fc.array(block, { maxLength: 10 }), (isAttributed, blocks) => {
    const words: string[] = [];
    const own = () => words[words.push(`Own${words.length}x`) - 1];
    const lines = (count: number, line: () => string) => Array.from({ length: count }, line).join('\n');
    const write: Record<string, (size: number) => string> = {
      quote: (size) => quoted(size),
      nested: (size) => `${quoted(size, '>>> ')}\n${quoted(size)}`,
      answer: (size) => lines(size, () => `${own()} ${own()}.`),
      presented: (size) => `${own()} says:\n${lines(size, () => `> ${own()}`)}\n${own()}.`,
      unpresented: (size) => `${own()}.\n\n${lines(size, () => `> ${own()} line`)}\n\n${own()}?`,
      beside: (size) => `${quoted(size)}\n\n${lines(size, () => `> ${own()}`)}\n\n${quoted(size)}\n${own()}.`,
      code: (size) => `\`\`\`\n${lines(size, () => `> ${own()}`)}\n\`\`\`\n${own()}.`,
      session: (size) => `${own()}.\n${lines(size, () => `>>> ${own()}`)}\n${own()}.`,
      link: (size) => `${own()} <https://t.example.com/${'t'.repeat(size * 20)}> ${own()}.`,
      typed: (size) => `https://example.com/${'p'.repeat(size * 20)}/${own()}`,
    };
    const body = blocks.map(({ kind, size, gap }) => write[kind]!(size) + gap).join('');
    const { parts } = cleanBody({
      ...form(isAttributed ? `${ON}\n> Well?\n${body}` : body),
      subject: 'Re: Plan',
    });
    const earlier = [quoted(9, '')];
    const { text, omissions } = compactBody(parts, { subject: 'Re: Plan', includeQuoted: false, earlier });
    expect(text.match(/Own\d+x/g) ?? []).toEqual(words);
    if (omissions.includes('quotes_shortened')) shortened++;
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
  expect(shortened).toBeGreaterThan(30);
});
