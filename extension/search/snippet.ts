import type { BodyPart } from '../mail/model.ts';
import { bodyValues, Field } from './documents.ts';
import type { Pattern } from './segments/match.ts';
import { fold, isUnspaced, MAX_TERM_LENGTH, tokenize } from './tokens.ts';

const SNIPPET_LENGTH = 200;
/** How much comes before the first match. */
const LEAD = 50;
/** A body is sifted in pieces, and only those that may hold a match are tokenized. */
const PIECE_LENGTH = 1000;
/** Once there is a match, a better place is looked for in so many more of the pieces that hold one. */
const MAX_PIECES = 4;

export interface Sought {
  pattern: Pattern;
  weight: number;
}

interface Spot {
  text: string;
  at: number;
  weight: number;
}

/** Returns a function that cuts a body around its best match: in new text if it can, and else from its start. */
export function snippetMaker(sought: Sought[]): (parts: BodyPart[]) => string {
  const needles = sought.map(({ pattern }) => needleOf(pattern));
  const fullWeight = sought.reduce((sum, { weight }) => sum + weight, 0);

  const bestSpot = (texts: string[]): Spot | undefined => {
    let best: Spot | undefined;
    let piecesLeft = MAX_PIECES;
    for (const text of texts) {
      for (let start = 0, end; start < text.length; start = end) {
        end = wordEnd(text, start + PIECE_LENGTH);
        const piece = text.slice(start, wordEnd(text, end + SNIPPET_LENGTH));
        const folded = fold(piece);
        const present = sought.filter((_, i) => folded.includes(needles[i] ?? ''));
        const spot = present.length > 0 ? densestSpot(piece, present) : undefined;
        if (!spot) continue;
        if (spot.weight > (best?.weight ?? 0)) best = { text, at: start + spot.at, weight: spot.weight };
        if (best?.weight === fullWeight || --piecesLeft === 0) return best;
      }
    }
    return best;
  };

  return (parts) => {
    const values = bodyValues(parts).filter(({ text }) => /\S/.test(text));
    const textsOf = (field: Field): string[] =>
      values.filter((value) => value.field === field).map(({ text }) => text);
    const [fresh, quoted] = [textsOf(Field.body), textsOf(Field.quoted)];
    const spot = sought.length > 0 ? (bestSpot(fresh) ?? bestSpot(quoted)) : undefined;
    return cut(spot?.text ?? fresh[0] ?? quoted[0] ?? '', spot?.at ?? 0);
  };
}

/** Text that every match holds. A line break can part a pair of unspaced characters. */
function needleOf({ terms }: Pattern): string {
  const longest = terms.reduce((a, b) => (b.length > a.length ? b : a));
  return longest.slice(0, isUnspaced(longest) ? 1 : MAX_TERM_LENGTH);
}

/** The next space, if one is near. */
function wordEnd(text: string, at: number): number {
  return at + Math.max(0, text.slice(at, at + MAX_TERM_LENGTH).search(/\s/));
}

/** The match from which a snippet would show the most. */
function densestSpot(piece: string, sought: Sought[]): Omit<Spot, 'text'> | undefined {
  const terms: string[] = [];
  const starts: number[] = [];
  let runStart = -1;
  tokenize(piece, (term, start) => {
    // The terms of an unspaced run all come with its start, and each lies a character after the last.
    const inRun = (starts.at(-1) ?? 0) + (terms.at(-1)?.length ?? 0);
    starts.push(start === runStart ? inRun - (isUnspaced(terms.at(-1) ?? '') ? 1 : 0) : start);
    runStart = start;
    terms.push(term);
  });
  const found: { at: number; one: Sought }[] = [];
  for (let i = 0; i < terms.length; i++) {
    for (const one of sought) if (matchesAt(terms, i, one.pattern)) found.push({ at: starts[i] ?? 0, one });
  }
  let best: Omit<Spot, 'text'> | undefined;
  for (const [first, { at }] of found.entries()) {
    const shown = new Set<Sought>();
    for (let i = first, next; (next = found[i]) && next.at < at + SNIPPET_LENGTH - LEAD * 1.5; i++)
      shown.add(next.one);
    const weight = [...shown].reduce((sum, one) => sum + one.weight, 0);
    if (weight > (best?.weight ?? 0)) best = { at, weight };
  }
  return best;
}

function matchesAt(terms: string[], at: number, pattern: Pattern): boolean {
  const last = pattern.terms.length - 1;
  for (let i = 0; i <= last; i++) {
    const [term, wanted = ''] = [terms[at + i], pattern.terms[i]];
    if (term !== wanted && !(i === last && pattern.prefix && term?.startsWith(wanted))) return false;
  }
  return true;
}

/** One line, cut between words where there are any, and never within a character. */
function cut(text: string, at: number): string {
  const oneLine = (part: string): string => part.replace(/\s+/g, ' ');
  const from = Math.max(0, at - LEAD);
  const before = oneLine(text.slice(from, at));
  const lead = from > 0 ? `…${before.replace(/^[\udc00-\udfff]/, '').replace(/^\S{0,20} /, '')}` : before;
  const to = at + SNIPPET_LENGTH * 4;
  const line = (lead + oneLine(text.slice(at, to))).trim();
  if (line.length <= SNIPPET_LENGTH && to >= text.length) return line;
  const kept = line.slice(0, SNIPPET_LENGTH).replace(/[\ud800-\udbff]$/, '');
  const space = kept.lastIndexOf(' ');
  return `${space > SNIPPET_LENGTH - 20 ? kept.slice(0, space) : kept}…`;
}
