import { attributionEndingAt } from './attribution.ts';
import { isForwardDivider, originalDivider } from './dividers.ts';
import { headerBlockAt } from './header-block.ts';
import type { Lines } from './lines.ts';
import { isRule } from './phrases.ts';
import { closesTheMail } from './signature.ts';

/** What introduces a quote: an attribution, or a divider or header block as Outlook writes them. */
export interface Opening {
  kind: 'attribution' | 'header';
  start: number;
  column: number;
  /** The line after it. */
  end: number;
  isCertain: boolean;
  sender?: string;
}

/** A run of `>` lines, with its opening if it has one. */
export interface MarkedQuote {
  opening: Opening | null;
  start: number;
  end: number;
}

export interface Layout {
  /** The first and the last marked quote above `end`. They may be the same. */
  first: MarkedQuote | null;
  last: MarkedQuote | null;
  /** The opening of an original that has no marks, and so runs to the end of the body. */
  unmarked: Opening | null;
  /** It holds a forward, or something else that rules out any cut. */
  keepWhole: boolean;
}

/** How far below an opening a `>` line still shows that the lines between are not the quote. */
const MARK_REACH = { attribution: 30, header: 4 };
const OTHER_MARK = /^ ?(?:\p{L}{1,10}>|[|#):%}»](?= |$))/u;
const ANSWER_TAG = /^(?:\[\p{Lu}[\p{L} .]{1,20}\]:?|\p{Lu}\p{L}{1,10}>{1,3}|[-=]{1,2}>|→)(?= ?\p{L})/u;
const TAG_REACH = 200;
/** A body with more lines of the writer's own is a log or a listing, and is kept whole. */
const MAX_OWN_LINES = 20_000;
const SHORT_ANSWER = /^(?:yes|yep|yeah|no|nope|ok|okay|agreed?|done|sure|fixed|thanks|true|right|why|same)\b/;

function headerOpeningAt(lines: Lines, line: number, content: string): Opening | null {
  const divider = originalDivider(content);
  let first = line;
  if (divider)
    do first++;
    while (first < line + 4 && lines.content(first) === '');
  const block = headerBlockAt(lines, first, divider !== null);
  if (!block && divider !== 'drawn') return null;
  // Proton Mail and others put an attribution under the divider.
  for (let end = first; !block && end < first + 3; end++) {
    if (attributionEndingAt(lines, end)?.start !== first) continue;
    return { kind: 'header', start: line, column: 0, end: end + 1, isCertain: true };
  }
  const opening: Opening = {
    kind: 'header',
    start: line,
    column: 0,
    end: block?.end ?? line + 1,
    isCertain: true,
  };
  return block?.sender ? { ...opening, sender: block.sender } : opening;
}

/** The divider or block of headers that starts on this line, or the attribution that ends on it. */
export function openingAt(lines: Lines, line: number, content: string): Opening | null {
  const header = headerOpeningAt(lines, line, content);
  if (header) return header;
  const attribution = attributionEndingAt(lines, line);
  return attribution && { kind: 'attribution', end: line + 1, ...attribution };
}

/** Takes in the rule that many programs draw above an opening. */
function withRuleAbove(lines: Lines, opening: Opening): Opening {
  const above = lines.previousFilled(opening.start);
  const isDrawn = opening.column === 0 && !lines.isQuoted(above) && isRule(lines.content(above));
  return isDrawn ? { ...opening, start: above } : opening;
}

/** Apple Mail and others put the opening, or the mark of a forward, inside the quote. */
function openingInside(lines: Lines, start: number): Opening | 'forward' | null {
  let line = start;
  while (lines.isQuoted(line) && (lines.content(line) === '' || isRule(lines.content(line)))) line++;
  if (isForwardDivider(lines.content(line))) return 'forward';
  for (let end = line; end < line + 3 && lines.isQuoted(end); end++) {
    const opening = openingAt(lines, end, lines.content(end));
    if (opening?.start === line) return { ...opening, start };
  }
  return null;
}

/** Whether the unmarked line between two quoted ones is only the end of the first, wrapped on the way. */
function isSpill(lines: Lines, line: number, hasSpilled: boolean): boolean {
  if (!lines.isQuoted(line - 1) || !lines.isQuoted(line + 1)) return false;
  const above = lines.raw(line - 1).trimEnd();
  const text = lines.raw(line);
  if (above.endsWith('<') && /^\S+>/.test(text)) return true;
  // A soft line break of quoted-printable that nobody decoded.
  if (above.length >= 70 && above.endsWith('=')) return true;
  if (above.length > 85) return false;
  const width = above.length + 1 + (text.split(' ', 1)[0]?.length ?? 0);
  if (width < 70 || !/^\p{Ll}/u.test(text) || SHORT_ANSWER.test(text)) return false;
  if (above.endsWith(',')) return true;
  return text.length <= 30 && (/\p{L}$/u.test(above) || (hasSpilled && above.endsWith('.')));
}

/** Once the writer has answered between quotes, a short line between two more is taken for an answer too. */
function markedEnd(lines: Lines, start: number, hasAnswered: boolean): number {
  let end = start;
  let hasSpilled = false;
  for (let line = start; line < lines.count; line++) {
    if (lines.isQuoted(line)) end = line + 1;
    else if (lines.isBlank(line)) continue;
    else if (!hasAnswered && isSpill(lines, line, hasSpilled)) hasSpilled = true;
    else break;
  }
  return end;
}

/** Whether a quote with some other mark than `>`, which starts near this line, has the writer's words below it. */
function hasAnswerUnderOtherMark(lines: Lines, first: number): boolean {
  let line = first;
  let mark = OTHER_MARK.exec(lines.raw(line))?.[0] ?? /^(?: {4}|\t)(?=\S)/.exec(lines.raw(line))?.[0];
  // A note such as "[snip]" may come first.
  if (mark === undefined) mark = OTHER_MARK.exec(lines.raw((line = lines.nextFilled(first + 1))))?.[0];
  if (mark === undefined) return false;
  while (line < lines.count && lines.raw(line).startsWith(mark)) line = lines.nextFilled(line + 1);
  return line < lines.count;
}

/** Whether the lines under an opening may hold answers, because the quote is marked in some way after all. */
function isMarkedBelow(lines: Lines, first: number, kind: Opening['kind']): boolean {
  if ((kind === 'attribution' || OTHER_MARK.test(lines.raw(first))) && hasAnswerUnderOtherMark(lines, first))
    return true;
  for (let line = first; line < Math.min(first + MARK_REACH[kind], lines.count); line++) {
    if (lines.isQuoted(line)) return !openingInside(lines, line);
    if (openingAt(lines, line, lines.content(line))) return false;
  }
  return false;
}

/** Whether the lines of an unmarked original have answers among them, each led by the same name or arrow. */
function hasTaggedAnswers(lines: Lines, first: number): boolean {
  const lastUse = new Map<string, number>();
  for (let line = first; line < Math.min(first + TAG_REACH, lines.count); line++) {
    const content = lines.content(line);
    if (lines.isQuoted(line) || openingAt(lines, line, content)) return false;
    const tag = ANSWER_TAG.exec(content)?.[0];
    if (tag === undefined) continue;
    if ((lastUse.get(tag) ?? Infinity) < lines.previousFilled(line)) return true;
    lastUse.set(tag, line);
  }
  return false;
}

/** Whether an original that is indented, header and all, has a paragraph at the margin below it. */
function hasAnswerAtMargin(lines: Lines, opening: Opening): boolean {
  if (!/^(?: {2}|\t)/.test(lines.raw(opening.end - 1))) return false;
  for (let line = opening.end; line < lines.count; line++) {
    if (/^\S/.test(lines.raw(line)) && lines.isBlank(line - 1)) {
      return lines.nextFilled(opening.end) < line && !closesTheMail(lines, line);
    }
  }
  return false;
}

/** Reads a body from the top, as far as a forward or an unmarked original. */
export function scan(lines: Lines): Layout {
  const layout: Layout = { first: null, last: null, unmarked: null, keepWhole: false };
  let pending: Opening | null = null;
  let inCode = false;
  let ownLines = 0;

  for (let line = 0; line < lines.count; line++) {
    if (lines.isBlank(line)) continue;
    if (++ownLines > MAX_OWN_LINES) return { ...layout, keepWhole: true };
    const content = lines.content(line);
    if (content.startsWith('```') && !lines.isQuoted(line) && !content.includes('```', 3)) inCode = !inCode;
    if (inCode) continue;

    if (lines.isQuoted(line)) {
      const inside = openingInside(lines, line);
      if (inside === 'forward' && !pending) return { ...layout, keepWhole: true };
      const opening = pending ?? (inside === 'forward' ? null : inside);
      const start = opening?.start ?? line;
      const end = markedEnd(lines, line, layout.first !== null);
      // Some programs set each earlier mail below the last, under an attribution of its own.
      if (layout.last && lines.nextFilled(layout.last.end) === start) layout.last.end = end;
      else layout.last = { opening, start, end };
      layout.first ??= layout.last;
      line = layout.last.end - 1;
      pending = null;
      continue;
    }
    if (isForwardDivider(content)) return { ...layout, keepWhole: true };

    const found = openingAt(lines, line, content);
    if (!found) continue;
    const opening = withRuleAbove(lines, found);
    const next = lines.nextFilled(opening.end);
    if (lines.isQuoted(next)) pending = opening;
    else if (opening.isCertain) {
      return isMarkedBelow(lines, next, opening.kind) ||
        hasTaggedAnswers(lines, next) ||
        hasAnswerAtMargin(lines, opening)
        ? { ...layout, keepWhole: true }
        : { ...layout, unmarked: opening };
    }
    line = opening.end - 1;
  }
  return layout;
}
