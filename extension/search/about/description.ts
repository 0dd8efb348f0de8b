/** Turns a description into the words to look for. */
import { eng } from 'stopword';
import { isUnspaced, termsOf } from '../../text-index/tokens.ts';

export const MOST_WORDS = 50;
/** Digits in a row are taken for one number only if they are at least as many as a telephone number has. */
export const LONG_NUMBER = 7;

/** Words that say little of a mail, since any question about one has them. In other languages, rarity alone tells. */
const MINOR = new Set([
  ...eng,
  ...`when why whose does not no so just us she its will shall s t d ll m re ve something someone somebody thing
    email emails mail mails message messages find show remember mention mentioned mentions mentioning regarding
    sent wrote told says saying think maybe`.split(/\s+/),
]);

/** Pieces with digits, as in a telephone, account or parcel number. A bank's code may stand between two. */
const NUMBER =
  /(?<![\p{L}\d])[a-zA-Z]*\d[a-zA-Z\d]*(?:[\s.,'’()/-]{1,2}(?:[A-Z]{2,4}[ -])?[a-zA-Z]*\d[a-zA-Z\d]*)+/gu;
const AMOUNT = /^(\d{1,3}(?:[\s.,'’]\d{3})+)(?:[.,]\d\d)?$/;

export interface DescribedWord {
  term: string;
  /** It counts for so many words. */
  weight: number;
  /** It adds to the score of a match, but does not make one. */
  isMinor: boolean;
  /** It is part of a number, or one that has been put together, so mail may well lack it. */
  isPiece: boolean;
  /** How many terms it stands after the last word that is not minor, or 0. */
  gap: number;
  /** It and a neighbour written as one word. */
  joined: string[];
}

export function describedWords(text: string): DescribedWord[] {
  // The last character of an unspaced run is a term of its own, which adds nothing to the pair before it.
  const terms = termsOf(text).filter((term, i, all) => !isUnspaced(term) || all[i - 1]?.slice(1) !== term);
  const isMinor = (term: string): boolean => MINOR.has(term) || term === '.';
  const hasMajor = !terms.every(isMinor);
  const numbers = numbersIn(text);
  const words: DescribedWord[] = [];
  let lastMajor = -1;
  terms.forEach((term, i) => {
    if (term === '.' || terms.indexOf(term) < i) return;
    const minor = hasMajor && isMinor(term);
    const [before, after] = isUnspaced(term) ? [] : [terms[i - 1], terms[i + 1]];
    words.push({
      term,
      weight: minor ? 0.5 : 1,
      isMinor: minor,
      isPiece: isUnspaced(term) || numbers.some((pieces) => pieces.includes(term)),
      gap: minor || lastMajor < 0 ? 0 : i - lastMajor,
      joined: [before && before + term, after && term + after].filter(
        (both): both is string => both !== undefined && /\p{L}/u.test(both),
      ),
    });
    if (!minor) lastMajor = i;
  });
  const whole = numbers.map((pieces): DescribedWord => {
    return {
      term: pieces.join(''),
      weight: pieces.length,
      isMinor: false,
      isPiece: true,
      gap: 0,
      joined: [],
    };
  });
  return [...whole, ...words];
}

/** The pieces of each number that is written in groups. */
function numbersIn(text: string): string[][] {
  return [...text.matchAll(NUMBER)].flatMap(([number]) => {
    const amount = AMOUNT.exec(number)?.[1];
    const pieces = termsOf(amount ?? number).filter((term) => term !== '.');
    return amount || pieces.join('').length >= LONG_NUMBER ? [pieces] : [];
  });
}
