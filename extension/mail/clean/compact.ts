/** The compact view of a body: every word of the writer's own, with less of the quotes and links around them. */
import type { BodyPart } from '../model.ts';
import { inlineQuotes, type InlineQuote } from './quotes/inline.ts';
import { Lines } from './quotes/lines.ts';
import { INDENTED_QUOTE } from './quotes/phrases.ts';
import { repeatsFrom } from './quotes/sources.ts';
import { subjectKind } from './quotes/subject.ts';
import { renderBody } from './render.ts';

/** What is kept of a quote above an answer. */
const QUOTED_LINES = 3;
const QUOTED_LENGTH = 160;
const GAP = '> […]';
/** A shorter target is kept, since its path tends to say something. */
const LONG_TARGET = 60;
const TARGET = /<(https?:\/\/[^\s<>]*)>/gi;

interface CompactText {
  text: string;
  omissions: (ReturnType<typeof renderBody>['omissions'][number] | 'quotes_shortened' | 'links_shortened')[];
}

/**
 * As `renderBody`. Only the quotes that have answers between them are shortened, and never a quoted tail. `earlier`
 * are the texts of the messages that it may be quoting.
 */
export function compactBody(
  parts: readonly BodyPart[],
  options: { subject: string | null; includeQuoted: boolean; earlier: readonly string[] },
): CompactText {
  const isRepeated = repeatsFrom(options.earlier);
  const short = parts.map((part) =>
    part.kind === 'new'
      ? { ...part, text: withShortQuotes(part.text, options.subject ?? '', isRepeated) }
      : part,
  );
  const rendered = renderBody(short, options);
  const text = rendered.text.replace(TARGET, shortLink);
  const omissions: CompactText['omissions'] = rendered.omissions;
  if (short.some((part, i) => part.text !== parts[i]?.text)) omissions.push('quotes_shortened');
  if (text !== rendered.text) omissions.push('links_shortened');
  return { text, omissions };
}

/** The host is the one that a browser would go to, whatever the target does to look like another. */
function shortLink(link: string, target: string): string {
  if (target.length < LONG_TARGET || !URL.canParse(target)) return link;
  const short = `<${new URL(target).host}/…>`;
  return short.length < link.length ? short : link;
}

function withShortQuotes(text: string, subject: string, isRepeated: (line: string) => boolean): string {
  const kind = subjectKind(subject, text);
  if (kind === 'forward' || !text.includes('>')) return text;
  // Answers can be typed into an indented quote, so only what is marked within it is cut.
  const lines = INDENTED_QUOTE.test(text) ? new Lines(text, 4) : new Lines(text);
  const pieces: string[] = [];
  let done = 0;
  for (const [place, quote] of inlineQuotes(lines, kind === 'reply').entries()) {
    // A sole quote with no answer under it is what the writer passes on.
    if (place === 0 && lines.nextFilled(quote.end) === lines.count) break;
    const [from, to] = [lines.offset(quote.start), lines.offset(quote.end)];
    const kept = shortened(
      lines,
      quote,
      (line) => line < quote.attributedEnd || isRepeated(lines.content(line)),
    );
    if (kept.length >= to - from) continue;
    // The attribution goes with the start of its quote.
    const start = quote.isCertain ? quote.from : from;
    pieces.push(text.slice(done, start), start > 0 && text[start - 1] !== '\n' ? '\n' : '', kept);
    done = to;
  }
  return pieces.join('') + text.slice(done);
}

/** The quote's last lines, and any before them that `mayGo` does not vouch for. */
function shortened(lines: Lines, { start, end }: InlineQuote, mayGo: (line: number) => boolean): string {
  const kept: string[] = [];
  let length = 0;
  for (let line = end - 1; line >= start; line--) {
    if (lines.content(line) === '') continue;
    const text = lines.text.slice(lines.offset(line), lines.offset(line + 1));
    length += text.length;
    if ((kept.length < QUOTED_LINES && length <= QUOTED_LENGTH) || !mayGo(line)) kept.push(text);
    // A paragraph of HTML mail is a single line.
    else if (kept.length === 0)
      kept.push(`${GAP} ${text.slice(-QUOTED_LENGTH).replace(/^\S{0,30} |^[\udc00-\udfff]/, '')}`);
    else if (!kept.at(-1)?.startsWith(GAP)) kept.push(`${GAP}\n`);
  }
  const isCut = kept.some((text) => text.startsWith(GAP));
  return isCut ? kept.reverse().join('') : lines.text.slice(lines.offset(start), lines.offset(end));
}
