/** The other ways in which mail may have a word. */
import { isWord, type Vocabulary } from '../../text-index/vocabulary.ts';
import { LONG_NUMBER, type DescribedWord } from './description.ts';
import { familiesOf, type Family } from './stems.ts';

/** How well each kind of variant stands for the word. */
export const FIT = {
  same: 1,
  respelled: 0.9,
  form: 0.8,
  slip: 0.7,
  foreignForm: 0.6,
  compound: 0.5,
} as const;

/** The fit of each variant. The terms of a phrase have spaces between them. */
export type Variants = Map<string, number>;

/** Each costs a read. Compounds beyond these are left out, the longest first. */
const MOST_COMPOUNDS = 300;
const SHORTEST_COMPOUND_END = 4;
const SHORTEST_COMPOUND_START = 3;

function collected(...kinds: [texts: Iterable<string>, fit: number][]): Variants {
  const variants: Variants = new Map();
  for (const [texts, fit] of kinds)
    for (const text of texts) if (!variants.has(text)) variants.set(text, fit);
  return variants;
}

/** All but slips of the keyboard. */
export function variantsOf({ term, joined, isMinor }: DescribedWord, vocabulary: Vocabulary): Variants {
  const isKnown = (text: string): boolean => !isWord(text) || vocabulary.has(text);
  const written = [term, ...joined].filter(isKnown);
  if (isMinor) return collected([written, FIT.same]);
  if (!isWord(term)) return collected([[...written, ...usualGroupings(term)], FIT.same]);
  const spellings = [...new Set([term, withoutUmlauts(term)])];
  const families = spellings.flatMap(familiesOf);
  const formsIn = (isEnglish: boolean): string[] =>
    families
      .filter((family) => family.isEnglish === isEnglish)
      .flatMap((family) => [...vocabulary.startingWith(family.root)].filter((word) => family.includes(word)));
  return collected(
    [written, FIT.same],
    [[...respellings(term).filter(isKnown), ...splits(term, vocabulary)], FIT.respelled],
    [formsIn(true), FIT.form],
    [formsIn(false), FIT.foreignForm],
    [spellings.flatMap((each) => compounds(each, families, vocabulary)), FIT.compound],
  );
}

/** The words that differ by one letter, or by the order of two. */
export function slipsOf(term: string, vocabulary: Vocabulary): Variants {
  if (!isWord(term) || term.length < 3) return collected();
  // One slip leaves one end of a word as it is.
  const middle = (term.length - 1) >>> 1;
  const near = [
    ...vocabulary.startingWith(term.slice(0, middle)),
    ...vocabulary.endingWith(term.slice(middle + 1)),
  ];
  return collected([near.filter((word) => isSlip(term, word)), FIT.slip]);
}

function isSlip(a: string, b: string): boolean {
  if (a === b || Math.abs(a.length - b.length) > 1 || Math.max(a.length, b.length) < 4) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const agree = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  return (
    agree(1, 1) || agree(1, 0) || agree(0, 1) || (agree(2, 2) && a[at] === b[at + 1] && b[at] === a[at + 1])
  );
}

/** The index has ü as u, and å as a. Without those letters, people write ue and aa. */
const SPELLED_OUT = /(?<=[aou])e|(?<=a)a/g;
const withoutUmlauts = (term: string): string => (term.length < 5 ? term : term.replace(SPELLED_OUT, ''));

function respellings(term: string): string[] {
  if (term.length < 4) return [];
  const changed = (letters: RegExp, to: (letter: string) => string): string[] =>
    [...term.matchAll(letters)].map(
      ({ 0: letter, index }) => term.slice(0, index) + to(letter) + term.slice(index + 1),
    );
  return [
    withoutUmlauts(term),
    ...changed(SPELLED_OUT, () => ''),
    ...changed(/[aou]/g, (vowel) => `${vowel}e`),
    ...changed(/a/g, () => 'aa'),
  ];
}

/** As wi-fi is of wifi, and O'Brien of obrien. */
function splits(term: string, vocabulary: Vocabulary): string[] {
  return Array.from({ length: Math.max(0, term.length - 2) }, (_, i) => [
    term.slice(0, i + 1),
    term.slice(i + 1),
  ])
    .filter((halves) => term.length > 3 && halves.every((half) => vocabulary.has(half)))
    .map((halves) => halves.join(' '));
}

/** The words that end in the term, or in a form of it. */
function compounds(term: string, families: Family[], vocabulary: Vocabulary): string[] {
  if (term.length < SHORTEST_COMPOUND_END) return [];
  const start = term.slice(0, Math.max(SHORTEST_COMPOUND_END, term.length - 3));
  const ends = new Map([[term, true]]);
  const isForm = (end: string): boolean =>
    ends.get(end) ??
    ends
      .set(
        end,
        families.some((family) => family.includes(end)),
      )
      .get(end) === true;
  return [...vocabulary.containing(start)]
    .filter((word) => {
      const at = word.lastIndexOf(start);
      return at >= SHORTEST_COMPOUND_START && isForm(word.slice(at));
    })
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .slice(0, MOST_COMPOUNDS);
}

/** A short number in thousands, or letters apart from digits. `regrouping.ts` finds a long one in any groups. */
function usualGroupings(term: string): string[] {
  if (term.length >= LONG_NUMBER) return [];
  const groups = term.split(/^\d+$/.test(term) ? /(?=\d{3}$)/ : /(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)/);
  return groups.length > 1 ? [groups.join(' '), groups.join(' . ')] : [];
}
