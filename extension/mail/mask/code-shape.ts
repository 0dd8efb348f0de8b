/** What a one-time code can look like, and what shows at a glance that a number is something else. */

/** A `doubtful` token looks more like a phone number, a reference or a word. */
export type Shape = 'digits' | 'mixed' | 'letters' | 'doubtful';

const DIGIT = '[0-9０-９٠-٩۰-۹०-९]';
const WORD = '[A-Za-z0-9０-９٠-٩۰-۹०-९]{1,200}';

export const TOKEN = new RegExp(
  [
    // Addresses come first, so that nothing inside one is taken for a code.
    String.raw`https?://[^\s<>"]+`,
    // One digit to a box, as laid out with spaces, table cells or lines.
    String.raw`${DIGIT}(?:(?: \| |[ \u00a0\t-]|(?:\r?\n(?:> ?){0,8}){1,2})${DIGIT}(?!\w)){3,40}`,
    // More groups than a code has, so that a phone number or a date is seen whole and then turned down.
    String.raw`${DIGIT}{1,5}(?:[ \u00a0\u2009\u202f\u3000–-]${DIGIT}{2,4}(?![\w０-９])){1,40}(?!-\w)`,
    String.raw`(?=[A-Z]{0,3}\d)[A-Z\d]{3,4} (?=[A-Z]{0,3}\d)[A-Z\d]{3,4}(?![\w-])`,
    String.raw`\d{3}\.\d{3}(?![\w,.]\d)`,
    `${WORD}(?:-${WORD}){0,40}`,
  ].join('|'),
  'g',
);

const HAS_DIGIT = new RegExp(DIGIT);
const ALL_DIGITS = new RegExp(`^${DIGIT}+$`);
const SEPARATORS = /[\s>|–-]/g;
const LETTERS = /^(?:[A-Z]{5,10}|[A-Z]{3,5}-[A-Z]{3,5}|[a-z]{3,8}(?:-[a-z]{3,8}){3})$/;
const DATE =
  /^(?:\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}|(?:19|20)\d\d(?:[–-](?:19|20)?| )\d\d|\d\d? (?:19|20)\d\d)$/;
const PHONE_OR_DECIMAL = /^\d{3}(?:[ -]\d{4}|\.\d{3})$/;
const WORD_WITH_NUMBER =
  /^(?:\d+-?[a-z]{2,}|\d+(?:AM|PM|[KMG]B)|[A-Z]?[a-z]{2,}-?\d{1,3}|[A-Z]{3,}-\d{4,}|(?:SHA|SSH|UTF|ISO|RFC|UTC|GMT)-?\d+)$/;

export function shapeOf(token: string): Shape | null {
  if (token.length < 4 || token.length > (token.includes('>') ? 200 : 40) || token.includes('/')) return null;
  if (!HAS_DIGIT.test(token)) return LETTERS.test(token) ? 'letters' : null;
  if (DATE.test(token)) return null;
  if (PHONE_OR_DECIMAL.test(token) || WORD_WITH_NUMBER.test(token)) return 'doubtful';
  const bare = token.replace(/^[A-Z]{1,2}-(?=\d{5,8}$)/, '').replace(SEPARATORS, '');
  if (bare.length < 4) return null;
  if (ALL_DIGITS.test(bare)) return bare.length <= 9 ? 'digits' : 'doubtful';
  return bare.length <= 24 ? 'mixed' : 'doubtful';
}

const JOINED_BEFORE = /(?:[$€£¥₹₩№©] ?|[\p{sc=Latin}_@/\\&%#+]|\w\.|\d:|\d\) ?)$/u;
const JOINED_AFTER =
  /^(?:[_@/\\=]|[.:]\d|,\d\d(?![\d/-])|\.[a-z]{2}|[à-ž]| ?(?:[%$€£¥₹円元원年년]|(?:usd|eur|gbp|chf|kr|dollars|euros?|points|miles|seconds|minutes|hours|days)\b))/i;

/** What is counted. Only as a noun is written in its language, since a service may be called Lines or Times. */
const UNIT =
  /^ (?:bytes?|bits?|[kKMGT]i?B|lines|characters|chars|words|rows|records|files|times|requests|tokens|instructions|cycles|pixels|px|ms|km|kg|Bytes?|Zeilen|Zeichen|octets|lignes|caract[eè]res|l[ií]neas|linhas|righe|regels|байт\p{L}*|строк\p{L}*)(?![\p{L}\d])/u;

export const isQuantity = (after: string): boolean => UNIT.test(after);

/** Whether a token is only a piece of an amount, a date, an address or a word. */
export const isJoined = (before: string, after: string): boolean =>
  JOINED_BEFORE.test(before.slice(-3)) || JOINED_AFTER.test(after);
