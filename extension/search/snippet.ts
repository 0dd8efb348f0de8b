import { TimeSlice, type Steps } from '../../shared/time-slice.ts';
import type { View } from '../../shared/tools/index.ts';
import { quotedWords, voicesOf } from '../mail/clean/index.ts';
import type { BodyPart } from '../mail/model.ts';
import type { Pattern } from '../text-index/pattern.ts';
import { fold, isLetterAt, isUnspaced, joinsWordAt, MAX_TERM_LENGTH } from '../text-index/tokens.ts';

const LENGTHS: Record<View, number> = { full: 200, compact: 100 };
/** The share of a snippet that comes before the first match. */
const LEAD = 0.25;
/** A body is folded a piece at a time, so a long one costs no more than it must. */
const PIECE_LENGTH = 1000;
/** The best place is chosen from so many of the pieces that hold a match. */
const MAX_PIECES = 8;
/** So much of a quote on either side of a match is cleared of attributions. */
const QUOTE_REACH = 3000;
const LEADING_LINKS = /^(…?)(?:[\s>]*\[link\][\s.,;:]*)+/;

/** One word, in each of the ways in which it may stand. */
export interface Sought {
  patterns: Pattern[];
  /** Its characters, if they may also stand within a word or in groups. */
  loose?: string;
  weight: number;
}

/** Text that follows in order, with only punctuation and spaces between. */
interface Needle {
  steps: string[];
  prefix: boolean;
  isLoose: boolean;
}

interface Target {
  needles: Needle[];
  weight: number;
}

interface Spot {
  text: string;
  at: number;
}

/** Cuts a body around its best match: in the writer's own words if it can, or from their start. */
export type SnippetMaker = (parts: BodyPart[]) => Promise<string>;

/** The maker gives way as it works, and stops when the signal aborts. */
export function snippetMaker(sought: Sought[], view: View, signal?: AbortSignal): SnippetMaker {
  const [targets, length, slice] = [sought.map(targetOf), LENGTHS[view], new TimeSlice(signal)];
  function* snippet(parts: BodyPart[]): Steps<string> {
    yield;
    const { own, others } = voicesOf(parts);
    const ownSpot = yield* bestSpot([own], targets, length);
    const quoted = ownSpot ? undefined : yield* bestSpot(others, targets, length);
    const spot = quoted ? yield* bestSpot([quotedWordsNear(quoted)], targets, length) : ownSpot;
    if (spot) return cut(spot, length);
    return cut(
      { text: own.trim() === '' ? quotedWordsNear({ text: others.join(''), at: 0 }) : own, at: 0 },
      length,
    );
  }
  return (parts) => slice.run(snippet(parts));
}

function quotedWordsNear({ text, at }: Spot): string {
  const start = at > QUOTE_REACH ? text.lastIndexOf('\n', at - QUOTE_REACH) + 1 : 0;
  return quotedWords(text.slice(start, at + QUOTE_REACH));
}

function targetOf({ patterns, loose, weight }: Sought): Target {
  const needles = patterns.map(needleOf);
  return {
    needles: loose ? [...needles, { steps: [...loose], prefix: true, isLoose: true }] : needles,
    weight,
  };
}

/** Unspaced text goes by single characters, since a line break can part any two. */
function needleOf({ terms, prefix }: Pattern): Needle {
  const long = terms.findIndex((term) => term.length > MAX_TERM_LENGTH);
  const kept = long < 0 ? terms : terms.slice(0, long + 1);
  const steps = kept.flatMap((term, i) =>
    isUnspaced(term) ? [...term].slice(0, i === kept.length - 1 ? 2 : 1) : term.slice(0, MAX_TERM_LENGTH),
  );
  return { steps, prefix: prefix || long >= 0, isLoose: false };
}

function* bestSpot(texts: string[], targets: Target[], length: number): Steps<Spot | undefined> {
  if (targets.length === 0) return undefined;
  const fullWeight = targets.reduce((sum, { weight }) => sum + weight, 0);
  let best: Spot | undefined;
  let bestWeight = 0;
  let piecesLeft = MAX_PIECES;
  for (const text of texts) {
    for (let start = 0, end; start < text.length; start = end) {
      if (start > 0) yield;
      end = wordEnd(text, start + PIECE_LENGTH);
      const piece = text.slice(start, wordEnd(text, end + length));
      const folded = fold(piece);
      const { at, weight } = densestMatch(folded, targets, length);
      if (weight > bestWeight) {
        best = { text, at: start + (folded.length === piece.length ? at : unfoldedOffset(piece, at)) };
        bestWeight = weight;
      }
      if (weight === fullWeight || (weight > 0 && --piecesLeft === 0)) return best;
    }
  }
  return best;
}

/** The next space, if one is near. */
function wordEnd(text: string, at: number): number {
  return at + Math.max(0, text.slice(at, at + MAX_TERM_LENGTH).search(/\s/));
}

function unfoldedOffset(piece: string, foldedOffset: number): number {
  let [low, high] = [0, piece.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (fold(piece.slice(0, middle)).length < foldedOffset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The match from which a snippet would show the most. The weight is 0 when there is none. */
function densestMatch(folded: string, targets: Target[], length: number): { at: number; weight: number } {
  const matches = targets
    .flatMap(({ needles }, target) =>
      needles.flatMap((needle) => placesOf(folded, needle).map((at) => ({ at, target }))),
    )
    .sort((a, b) => a.at - b.at);
  /** How often each target is in view. */
  const shown = new Uint32Array(targets.length);
  let best = { at: 0, weight: 0 };
  let [weight, ahead] = [0, 0];
  for (const { at, target } of matches) {
    for (let next; (next = matches[ahead]) && next.at < at + length * (1 - LEAD * 1.5); ahead++)
      if ((shown[next.target] = (shown[next.target] ?? 0) + 1) === 1)
        weight += targets[next.target]?.weight ?? 0;
    if (weight > best.weight) best = { at, weight };
    if ((shown[target] = (shown[target] ?? 0) - 1) === 0) weight -= targets[target]?.weight ?? 0;
  }
  return best;
}

function placesOf(folded: string, needle: Needle): number[] {
  const [first = ''] = needle.steps;
  const places: number[] = [];
  for (let at = folded.indexOf(first); at >= 0; at = folded.indexOf(first, at + 1)) {
    if (followsAt(folded, at, needle)) places.push(at);
  }
  return places;
}

const isWithinWord = (text: string, at: number): boolean =>
  joinsWordAt(text, at - 1) && joinsWordAt(text, at);

function followsAt(folded: string, start: number, { steps, prefix, isLoose }: Needle): boolean {
  let at = start;
  for (const step of steps) {
    if (!isLoose && isWithinWord(folded, at)) return false;
    for (; !folded.startsWith(step, at); at++)
      if (at >= folded.length || isLetterAt(folded, at)) return false;
    at += step.length;
  }
  return prefix || !isWithinWord(folded, at);
}

/** One line, cut between words where there are any, and never within a character. */
function cut({ text, at }: Spot, length: number): string {
  const oneLine = (part: string): string => part.replace(/\s{2,}|[^\S ]/g, ' ');
  const from = Math.max(0, at - length * LEAD);
  const before = oneLine(text.slice(from, at));
  const lead = from > 0 ? `…${before.replace(/^[\udc00-\udfff]/, '').replace(/^\S{0,20} /, '')}` : before;
  const to = at + length * 2;
  const line = (lead + oneLine(text.slice(at, to))).replace(LEADING_LINKS, '$1').trim();
  if (line.length <= length && to >= text.length) return line;
  const kept = line.slice(0, length).replace(/[\ud800-\udbff]$/, '');
  const space = kept.lastIndexOf(' ');
  return `${space > length - 20 ? kept.slice(0, space) : kept}…`;
}
