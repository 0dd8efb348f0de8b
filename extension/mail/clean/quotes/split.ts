import type { BodyPart } from '../../model.ts';
import { pointsBelow, saysNothingYet } from './cues.ts';
import { Lines } from './lines.ts';
import { PROMPT } from './phrases.ts';
import { type Layout, type MarkedQuote, type Opening, scan } from './scan.ts';
import { closesTheMail, signaturesIn } from './signature.ts';
import { subjectKind } from './subject.ts';

/** A stretch of the text, by offsets, that is not the writer's new words. */
interface Cut extends Omit<BodyPart, 'text'> {
  from: number;
  to: number;
}

const MIN_UNATTRIBUTED_LINES = 3;

function filledLines(lines: Lines, { start, end }: MarkedQuote): number {
  let count = 0;
  for (let line = start; line < end && count < MIN_UNATTRIBUTED_LINES; line++) {
    if (lines.content(line) !== '') count++;
  }
  return count;
}

function quoteCut(lines: Lines, start: number, end: number, opening: Opening | null): Cut {
  const cut: Cut = {
    kind: 'quote',
    from: lines.offset(start) + (opening?.column ?? 0),
    to: lines.offset(end),
  };
  return opening?.sender ? { ...cut, quotedSender: opening.sender } : cut;
}

/** The writer's words above a quote, less the signature. */
function ownText(lines: Lines, start: number, opening: Opening | null): string {
  const [signature] = signaturesIn(lines, { start: 0, end: start });
  const isLast = signature && lines.nextFilled(signature.end) >= start;
  return lines.text.slice(
    0,
    isLast ? lines.offset(signature.start) : lines.offset(start) + (opening?.column ?? 0),
  );
}

/** Whether the words above a quote stand without it. After a colon, the quote is what they present. */
function standsAlone(words: string): boolean {
  return !saysNothingYet(words) && !/[\p{L})][:：]$/u.test(words.trimEnd().slice(-2)) && !pointsBelow(words);
}

/** Whether a marked quote is the history under a reply, rather than lines that the reply answers. */
function isTail(lines: Lines, layout: Layout, quote: MarkedQuote, limit: number, isReply: boolean): boolean {
  const { opening, start, end } = quote;
  // Outside a reply, "Knuth wrote:" introduces a quotation.
  if (!isReply && !(opening?.kind === 'attribution' && opening.isCertain)) return false;
  const isOnlyQuote = quote === layout.first;
  const after = lines.nextFilled(end);
  if (after < limit && !closesTheMail(lines, after)) return false;
  if (!opening && PROMPT.test(lines.raw(start))) return false;
  // With nothing to say whose they are, a line or two may be a quotation that is part of the message.
  if (!opening && !layout.first?.opening && filledLines(lines, quote) < MIN_UNATTRIBUTED_LINES) return false;
  if (isOnlyQuote) return standsAlone(ownText(lines, start, opening));
  return opening !== null || !lines.content(lines.previousFilled(start)).endsWith(':');
}

function findCuts(lines: Lines, isReply: boolean): Cut[] {
  const layout = scan(lines);
  const { last, unmarked } = layout;
  if (layout.keepWhole) return [];
  if (unmarked && !(isReply && standsAlone(ownText(lines, unmarked.start, unmarked)))) return [];

  const cuts: Cut[] = [];
  const limit = unmarked?.start ?? lines.count;
  const tail = last && isTail(lines, layout, last, limit, isReply) ? last : null;
  if (!isReply && !tail) return [];

  const cutSignatures = (start: number, end: number): void => {
    for (const span of signaturesIn(lines, { start, end })) {
      cuts.push({ kind: 'signature', from: lines.offset(span.start), to: lines.offset(span.end) });
    }
  };
  if (tail) {
    cutSignatures(0, tail.start);
    cuts.push(quoteCut(lines, tail.start, tail.end, tail.opening));
  }
  cutSignatures(last?.end ?? 0, limit);
  if (unmarked) cuts.push(quoteCut(lines, unmarked.start, lines.count, unmarked));
  return cuts;
}

/** Divides a body into the writer's new words, quoted history and signatures. When in doubt, text is new. */
export function splitBody(text: string, subject: string): BodyPart[] {
  if (text === '') return [];
  const kind = subjectKind(subject, text);
  // Outside a reply, only lines with quote marks are ever cut.
  const mayCut = kind === 'reply' || (kind === 'neither' && /\n[ \t]{0,3}>/.test(text));
  const cuts = !mayCut ? [] : findCuts(new Lines(text), kind === 'reply');

  const parts: BodyPart[] = [];
  let done = 0;
  for (const [index, { from, to, ...part }] of cuts.entries()) {
    if (from > done) parts.push({ kind: 'new', text: text.slice(done, from) });
    // The blank lines after a cut go with it.
    const gap = text.slice(to, cuts[index + 1]?.from);
    const blank = gap.length - gap.trimStart().length;
    const end = blank === gap.length ? to + blank : to + gap.lastIndexOf('\n', blank) + 1;
    parts.push({ ...part, text: text.slice(Math.max(from, done), end) });
    done = end;
  }
  if (done < text.length) parts.push({ kind: 'new', text: text.slice(done) });
  return parts;
}
