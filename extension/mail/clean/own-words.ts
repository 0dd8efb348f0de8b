/** A body's text as a snippet shows it: the writer's words apart from the quotes, and no web addresses. */
import type { BodyPart } from '../model.ts';
import { isForwardDivider } from './quotes/dividers.ts';
import { inlineQuotes } from './quotes/inline.ts';
import { Lines } from './quotes/lines.ts';
import { INDENTED_QUOTE, isRule } from './quotes/phrases.ts';
import { openingAt } from './quotes/scan.ts';

const LINK_TARGET = / ?<(?:https?|ftp|mailto|tel):[^\s<>]*>/gi;
const WEB_ADDRESS = /\b(?:(?:https?|ftp):\/\/|www\.)[^\s<>]*[^\s<>.,;:!?)\]]/gi;
/** What may still open a text: the author's line of a patch, an attribution with no verb at its end, or a gap. */
const BYLINE = /^\s*(?:From: [^\n<]{0,100}<[^\s>]{3,200}>\n|Quoting [^\n]{3,100}:\d\d\)\n)?\s*(?:… )?/;
const INDENTED_LINE = /^ {4}.*/gm;
const MARKED_LINE = /^[ \t]{0,3}>/m;
/** An attribution or a block of headers that opens a text has ended within so many characters, and has begun by then. */
const OPENING = { length: 3000, lines: 3 };

export interface Voices {
  own: string;
  /** Quotes, with their attributions, and signatures. */
  others: string[];
}

const withoutAddresses = (text: string): string =>
  text.replace(LINK_TARGET, '').replace(WEB_ADDRESS, '[link]');

export function voicesOf(parts: BodyPart[]): Voices {
  const own: string[] = [];
  const others: string[] = [];
  for (const { kind, text } of parts) {
    let done = 0;
    if (kind === 'new' && MARKED_LINE.test(text)) {
      const lines = new Lines(text);
      for (const { from, end } of inlineQuotes(lines, true)) {
        own.push(text.slice(done, from));
        others.push(text.slice(from, (done = lines.offset(end))));
      }
    }
    (kind === 'new' ? own : others).push(text.slice(done));
  }
  const said = own
    .map((text) => withoutIndentedQuote(text, others))
    .filter((text) => /\S/.test(text))
    .join('… ');
  return { own: withoutAddresses(withoutOpenings(said, OPENING.lines).replace(BYLINE, '')), others };
}

function withoutIndentedQuote(text: string, quotes: string[]): string {
  const start = text.search(INDENTED_QUOTE);
  if (start < 0) return text;
  const rest = text.slice(start);
  quotes.push(rest.match(INDENTED_LINE)?.join('\n') ?? '');
  return text.slice(0, start) + rest.replace(INDENTED_LINE, '');
}

/** Quoted text less the lines that say whose it is. */
export const quotedWords = (text: string): string => withoutAddresses(withoutOpenings(text, Infinity));

/** Takes out attributions, dividers and blocks of headers, until `reach` other lines have gone by. */
function withoutOpenings(text: string, reach: number): string {
  const lines = new Lines(reach === Infinity ? text : text.slice(0, OPENING.length));
  const pieces: string[] = [];
  let done = 0;
  for (let line = lines.nextFilled(0), passed = 0; line < lines.count && passed < reach;) {
    const content = lines.content(line);
    const opening = openingAt(lines, line, content);
    const end = opening?.end ?? line + 1;
    if (opening || isRule(content) || isForwardDivider(content)) {
      pieces.push(text.slice(done, lines.offset(opening?.start ?? line) + (opening?.column ?? 0)));
      done = lines.offset(end);
    } else passed++;
    line = lines.nextFilled(end);
  }
  return pieces.join('') + text.slice(done);
}
