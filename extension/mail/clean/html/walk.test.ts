import fc from 'fast-check';
import { expect, it } from 'vitest';
import { walk } from './walk.ts';

function eventsOf(html: string) {
  const events: unknown[] = [];
  const visitor = {
    open: (tag: unknown, attributes: unknown) => events.push(['open', tag, attributes]),
    close: (opened: number) => events.push(['close', opened]),
    text: (text: string, inside: number) => events.push(['text', text, inside]),
  };
  walk(html, visitor, 0);
  return events;
}

it('reads simple markup just as the tokenizer does', () => {
  const pieces = `<div>|</div>|<p>|</p>|<br>|</br>|<wbr>|<o:p>|<h1>|<td>|<b>|</b>|<a href="|<p class="a" class="|<img alt="|" x-y="|">|">
    |<style>|</style>|<title>|<xmp>|<plaintext>|<textarea>|<P>|<br/>|</p >|<|>|"|=| |word|&amp;|&amp|&copy|&notit;|&#x1f600;|&#0;|&#150|&|;`;
  const markup = fc.string({ unit: fc.constantFrom(...pieces.split('|')), maxLength: 12, size: 'max' });
  const property = fc.property(markup, (html) => {
    // From a comment on, all markup goes to the tokenizer.
    expect(eventsOf(html)).toEqual(eventsOf(`<!-- -->${html}`));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
