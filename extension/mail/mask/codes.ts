import { CODE_NAME, CODE_WORD, OTHER_CODE, OTHER_NUMBER, PLAIN_CODE, SIGNING_IN, YOUR_CODE } from './cues.ts';

const REDACTED = '[redacted code]';

/** How far from a candidate its sentence, and its passage, are read. Fixed reaches keep the time linear. */
const SENTENCE_REACH = 140;
const PASSAGE_REACH = 500;

const DIGIT = '[0-9０-９٠-٩۰-۹०-९]';
const SHAPES = [
  // One digit to a box, as laid out with spaces, table cells or lines.
  String.raw`${DIGIT}(?:(?: \| |[ \u00a0\t-]|\n\n?)${DIGIT}){3,}`,
  // Groups of any number, so that a phone number or date is seen whole and then turned down.
  String.raw`${DIGIT}+(?:[ \u00a0\u2009\u202f\u3000–-]${DIGIT}{2,4}(?![\w０-９]))+`,
  '[A-Z0-9]{3,4} [A-Z0-9]{3,4}(?= ?(?:[*.]|$))',
  `(?:[A-Za-z]|${DIGIT})+(?:-(?:[A-Za-z]|${DIGIT})+)*`,
];
/** Addresses come first, so that nothing inside one is taken for a code. */
const TOKEN = new RegExp(String.raw`https?://[^\s<>"]+|${SHAPES.join('|')}`, 'gm');
const HAS_DIGIT = new RegExp(DIGIT);
const ALL_DIGITS = new RegExp(`^${DIGIT}+$`);
const SEPARATORS = /[\s|–-]/g;

const DATE_OR_PHONE = /^(?:\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4}|\d{3}[ -]\d{4}|(?:19|20)\d\d[–-](?:19|20)?\d\d)$/;
const YEAR = /^(?:19|20)\d\d$/;
const WORD_WITH_NUMBER =
  /^(?:\d+-?[a-z]{2,}|\d+-?[A-Z]?(?:AM|PM|[KMG]B)|[A-Z]?[a-z]{2,}-?\d+|(?:SHA|UTF|ISO|RFC|UTC|GMT)-?\d+)$/;
const JOINED_BEFORE = /(?:[$€£¥₹₩#№©+] ?|[\p{sc=Latin}_@/\\=&%]|\w\.|\d[,:]|\d\) ?)$/u;
const JOINED_AFTER =
  /^(?:[_@/\\=(]|[.,:]\d|\.[a-z]{2}|[à-ž]| ?(?:[%$€£¥₹円元원年년]|(?:usd|eur|gbp|chf|kr|dollars|euros?|points|miles|seconds|minutes|hours|days)\b))/i;

/** What may stand between a cue and its code: "is", a colon, emphasis, or a table's rule. */
const CONNECTOR =
  /(?:[\s:：=*_`"'“«「【[|>–—-]|\b(?:is|ist|lautet|est|es|är|er|to)\b|[èéは为為是은는]|это|입니다){0,14}$/i;
const SENTENCE_END = /[.!?](?:\s|$)|[。！？]|\n\s*\n/;
const LINE_START = /(?:^|\n|\|)[ \t\u00a0*_`#>"[【「]{0,40}$/;
const LINE_END = /^[ \t\u00a0*_`"\]】」.]{0,40}(?:\r?\n|\||$)/;
const NAME_AT_END = new RegExp(String.raw`${CODE_NAME.source}[^\s\d.!?]{0,8}$`, 'i');
const PLAIN_AT_END = new RegExp(`${PLAIN_CODE.source}$`, 'i');
const CONFIRMATION_CODE = /confirmation code|code de confirmation|c[oó]digo de confirma|codice di conferma/i;

type Shape = 'digits' | 'mixed' | 'letters';

function shapeOf(token: string): Shape | null {
  if (token.length < 4 || token.length > 40) return null;
  if (!HAS_DIGIT.test(token))
    return /^[A-Z]{5,10}$|^[A-Z]{3,5}-[A-Z]{3,5}$|^[a-z]{4,6}(?:-[a-z]{4,6}){3}$/.test(token)
      ? 'letters'
      : null;
  if (DATE_OR_PHONE.test(token) || token.includes('/')) return null;
  const bare = token.replace(/^[A-Z]{1,3}-(?=\d{5,8}$)/, '').replace(SEPARATORS, '');
  if (ALL_DIGITS.test(bare)) return bare.length >= 4 && bare.length <= 9 ? 'digits' : null;
  return bare.length >= 4 && bare.length <= 24 && !WORD_WITH_NUMBER.test(token) ? 'mixed' : null;
}

/** Whether the words around `text[start, end)` say that it is a one-time code. */
function isCode(text: string, start: number, end: number, shape: Shape, context: string): boolean {
  const token = text.slice(start, end);
  const before = text.slice(Math.max(0, start - SENTENCE_REACH), start);
  const after = text.slice(end, end + SENTENCE_REACH);
  if (JOINED_BEFORE.test(before.slice(-3)) || JOINED_AFTER.test(after)) return false;

  const lead = before.slice(0, -20) + before.slice(-20).replace(CONNECTOR, '');
  const label = lead.slice(-50);
  const isAlone = LINE_START.test(before.slice(-42)) && LINE_END.test(after);
  if (NAME_AT_END.test(label)) {
    // Capitals after a cue are as often a shouted word, unless they are set off from the sentence.
    return shape !== 'letters' || (LINE_END.test(after) && /[a-z]|[^ -~]/.test(label));
  }
  if (OTHER_NUMBER.test(before.slice(-30)) && !/your account[\s.:*]*$/i.test(before)) return false;
  if (YEAR.test(token) && !PLAIN_AT_END.test(label)) return false;

  const sentence = `${lead.split(SENTENCE_END).at(-1)} ${after.split(SENTENCE_END)[0]}`;
  const passage = `${context}\n${text.slice(Math.max(0, start - PASSAGE_REACH), end + PASSAGE_REACH)}`;
  if (OTHER_CODE.test(label.slice(-30))) return false;
  const isTypical = shape === 'digits' && token.length >= 6;
  if (shape === 'letters') {
    const isSetOff = isAlone || (PLAIN_AT_END.test(label) && /: ?$/.test(before));
    const isCodeLike = token.includes('-') || /[^AEIOUY]{4}/.test(token);
    return isSetOff && isCodeLike && isAboutSigningIn(passage);
  }
  if (CODE_NAME.test(sentence)) return true;
  if (OTHER_CODE.test(sentence)) return false;
  if (isAlone) return isAboutSigningIn(passage) || (isTypical && YOUR_CODE.test(`${context}\n${before}`));
  if (isTypical && (YOUR_CODE.test(sentence) || CONFIRMATION_CODE.test(sentence))) return true;
  if (PLAIN_AT_END.test(label)) return isAboutSigningIn(passage);
  return isTypical && (PLAIN_CODE.test(sentence) || SIGNING_IN.test(sentence)) && isAboutSigningIn(passage);
}

function isAboutSigningIn(passage: string): boolean {
  return CODE_NAME.test(passage) || (PLAIN_CODE.test(passage) && SIGNING_IN.test(passage));
}

export function maskCodes(text: string, context: string): string {
  if (!CODE_WORD.test(text) && !CODE_WORD.test(context)) return text;
  return text.replace(TOKEN, (token, start: number) => {
    const shape = shapeOf(token);
    return shape && isCode(text, start, start + token.length, shape, context) ? REDACTED : token;
  });
}
