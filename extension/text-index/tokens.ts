import { hash53 } from '../../shared/ids.ts';

/** How text becomes terms. Any change to it changes the index's format. */

/** A longer term is cut here and ends in a hash of the whole, so a prefix can be no longer. */
export const MAX_TERM_LENGTH = 64;

/** Letters without a break are taken so many at a time, since a regular expression fails on millions. */
const MAX_RUN_LENGTH = 200_000;

export interface TokenSink {
  term(term: string): void;
  /** The term is this part of the text, in lower case: ASCII letters and digits, and not too many. */
  plainWord(text: string, start: number, end: number): void;
}

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}\u00ad\u200b-\u200d\u2060\ufeff]/u;
const EMOJI = /\p{Emoji_Presentation}/u;
const UNSPACED_SCRIPTS =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ーｰ';
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'u');
const PIECES = new RegExp(
  `([${UNSPACED_SCRIPTS}]+)|(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{N}\\p{M}])+`,
  'gu',
);
/** Accents, Hebrew and Arabic vowel points, and what cannot be seen. The marks of Indic scripts are letters. */
const IGNORED =
  /[\p{Default_Ignorable_Code_Point}\u0640]|(?=\p{M})[\u0300-\u036f\u0591-\u05c7\u0610-\u0670]/gu;
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
  ʼ: "'",
};
const UNDECOMPOSED = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');
const BREAK = /[ \t。，]|(?<=[!-~])[\r\n]/g;
const NON_ASCII = /[^\0-\x7f]/;

/** Takes away case, accents and differences of width. */
export function fold(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  return text
    .replaceAll('™', ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(UNDECOMPOSED, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}

export function boundedTerm(term: string): string {
  if (term.length <= MAX_TERM_LENGTH) return term;
  const splitsPair = (term.codePointAt(MAX_TERM_LENGTH - 1) ?? 0) > 0xffff;
  return `${term.slice(0, MAX_TERM_LENGTH + (splitsPair ? 1 : 0))}~${hash53(term).toString(36)}`;
}

/** Whether a term is from a script that is indexed in pairs of characters, since spaces do not part its words. */
export const isUnspaced = (term: string): boolean => UNSPACED.test(term);

const [UNKNOWN, SEPARATOR, LOWER, UPPER, LETTER, UNSPACED_LETTER, PICTURE] = [0, 1, 2, 3, 4, 5, 6];
/** The kind of each code point, worked out when it is first met. */
const kinds = new Uint8Array(0x10000);

function kindOf(codePoint: number): number {
  const known = kinds[codePoint] ?? UNKNOWN;
  if (known !== UNKNOWN) return known;
  const character = String.fromCodePoint(codePoint);
  let kind = EMOJI.test(character) ? PICTURE : SEPARATOR;
  if (WORD_CHARACTER.test(character)) {
    if (codePoint < 0x80) kind = character === character.toLowerCase() ? LOWER : UPPER;
    else kind = UNSPACED.test(character) ? UNSPACED_LETTER : LETTER;
  }
  if (codePoint < kinds.length) kinds[codePoint] = kind;
  return kind;
}

const kindAt = (text: string, at: number): number => kindOf(text.codePointAt(at) ?? 0);
const isLetter = (kind: number): boolean => kind >= LOWER && kind <= UNSPACED_LETTER;
export const isLetterAt = (text: string, at: number): boolean => isLetter(kindAt(text, at));
/** A letter or digit of a script with spaces: no word begins or ends beside one. */
export const joinsWordAt = (text: string, at: number): boolean =>
  isLetterAt(text, at) && kindAt(text, at) !== UNSPACED_LETTER;
const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;

/** Gives each term of the text, in order. */
export function tokenize(text: string, sink: TokenSink): void {
  let at = 0;
  while (at < text.length) {
    const start = at;
    let widest = SEPARATOR;
    let last = SEPARATOR;
    let codePoint = 0;
    while (at < text.length) {
      codePoint = text.charCodeAt(at);
      if (codePoint >= 0xd800) codePoint = text.codePointAt(at) ?? 0;
      const kind = kindOf(codePoint);
      if (isLetter(kind)) {
        if (kind > widest) widest = kind;
        last = kind;
        at += codePoint > 0xffff ? 2 : 1;
      } else {
        const wrap = last === UNSPACED_LETTER ? wrapLength(text, at) : 0;
        if (wrap === 0) break;
        at += wrap;
      }
    }
    if (at === start) {
      if (kindOf(codePoint) === PICTURE) sink.term(String.fromCodePoint(codePoint));
      at += codePoint > 0xffff ? 2 : 1;
      continue;
    }
    if (widest > UPPER) {
      for (let from = start; from < at; from += MAX_RUN_LENGTH)
        tokenizeRun(text.slice(from, Math.min(at, from + MAX_RUN_LENGTH)), sink);
    } else if (at - start <= MAX_TERM_LENGTH) sink.plainWord(text, start, at);
    else sink.term(boundedTerm(text.slice(start, at).toLowerCase()));
    const sign = signAfterWord(text, at, codePoint);
    if (sign !== '') sink.term(sign);
  }
}

/** The first place from `at` on at which a text can be cut with no change to its terms. */
export function breakFrom(text: string, at: number): number {
  if (at >= text.length) return text.length;
  BREAK.lastIndex = at;
  return BREAK.exec(text)?.index ?? text.length;
}

/** Mail in an unspaced script is wrapped in the middle of words: the length of such a line break, or 0. */
function wrapLength(text: string, at: number): number {
  const length = text.startsWith('\r\n', at) ? 2 : text[at] === '\n' ? 1 : 0;
  return length > 0 && kindAt(text, at + length) === UNSPACED_LETTER ? length : 0;
}

/** The signs that are terms, so that 42.10 is not "42 10", and C++ and C# are not C. */
function signAfterWord(text: string, at: number, sign: number): string {
  if (sign === 0x2e || sign === 0x2c) {
    return isDigit(text.charCodeAt(at - 1)) && isDigit(text.charCodeAt(at + 1)) ? '.' : '';
  }
  if (sign === 0x2b) return text[at + 1] === '+' ? '++' : '';
  return sign === 0x23 && !isLetterAt(text, at + 1) ? '#' : '';
}

/** In an unspaced script, each character starts a term of two; the last stands alone. */
function tokenizeRun(run: string, sink: TokenSink): void {
  for (const [piece, unspaced] of fold(run.replace(/[\r\n]/g, '')).matchAll(PIECES)) {
    if (unspaced === undefined) {
      sink.term(boundedTerm(piece));
      continue;
    }
    let previous = '';
    for (const character of unspaced) {
      if (previous !== '') sink.term(previous + character);
      previous = character;
    }
    sink.term(previous);
  }
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  tokenize(text, {
    term: (term) => terms.push(term),
    plainWord: (_, start, end) => terms.push(text.slice(start, end).toLowerCase()),
  });
  return terms;
}
