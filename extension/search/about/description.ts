/** Turns a description into the words to look for. */
import { eng } from 'stopword';
import { isUnspaced, termsOf } from '../../text-index/tokens.ts';

export const MOST_WORDS = 50;
/** Groups with fewer characters than this in all, such as 12:50, are not taken for one number. */
export const LONG_NUMBER = 6;

/** Words that say little of a mail, since any question about one has them. In other languages, rarity alone tells. */
const MINOR = new Set([
  ...eng,
  ...`when why whose does not no so just us she its will shall s t d ll m re ve something someone somebody thing
    email emails mail mails message messages find show remember mention mentioned mentions mentioning regarding
    sent write wrote latest told says saying think maybe`.split(/\s+/),
]);

/** Pieces with digits, as in a telephone, account or parcel number. An IBAN may have a bank's letters after its start. */
const NUMBER =
  /(?<![\p{L}\d])\+?(?:[a-z]{2}\d\d [a-z]{4} )?[a-z]*\d[a-z\d]*(?:[\s.,'’()/\p{Pd}]{1,2}[a-z]*\d[a-z\d]*)*/giu;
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
  // Will and May are names too.
  const names = termsOf(text.match(/(?<=\p{Ll}\s+)\p{Lu}\p{Ll}+/gu)?.join(' ') ?? '');
  const isMinor = (term: string): boolean => (MINOR.has(term) && !names.includes(term)) || term === '.';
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

/** The pieces of each number that is written in groups, and of the parts of it that mail may have alone. */
function numbersIn(text: string): string[][] {
  return [...text.matchAll(NUMBER)].flatMap(([number]) => {
    const amount = AMOUNT.exec(number)?.[1];
    const pieces = termsOf(amount ?? number).filter((term) => term !== '.');
    if (amount) return [pieces];
    // Most countries' codes have two digits, and many have a 0 in their place at home.
    const national = number.startsWith('+') ? pieces.join('').replace(/^(?:[17]|\d\d)/, '') : '';
    const forms = [
      pieces.length > 1 ? pieces : [],
      // The last piece may be the start of what follows, as in "555 0143 2pm".
      /[a-z]/.test(pieces.at(-1) ?? '') && pieces.length > 2 ? pieces.slice(0, -1) : [],
      [national],
      [national && `0${national}`],
    ];
    return forms.filter((form) => form.join('').length >= LONG_NUMBER);
  });
}
