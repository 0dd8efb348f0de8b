import { isJoined, shapeOf, TOKEN, type Shape } from './code-shape.ts';
import * as cues from './cues.ts';
import { nearness, rangesNear } from './passages.ts';

const REDACTED = '[redacted code]';
/** How far from a token its sentence is read. Fixed reaches keep the time linear. */
const REACH = 140;

/** What may stand between a cue and its code: "is", a colon, emphasis, or a table's rule. */
const CONNECTOR =
  /(?:[\s:：=*_`"'“«「【[|>–—-]|\b(?:is|ist|lautet|est|es|är|er)\b|[èéは为為是은는]|это){0,14}$/i;
const SENTENCE_END = /[.!?]\s|[。！？]|\n\s*\n/;
const LINE_START = /(?:^|\n|\|)(?:[ \t\u00a0*_`#>"[【「-]|\d\d?\. ){0,40}$/;
const LINE_END = /^[ \t\u00a0*_`"\]】」.]{0,40}(?:\r?\n|\||$)/;
const NAME_AT_END = new RegExp(String.raw`${cues.CODE_NAME.source}[^\s\d.!?]{0,8}$`, 'i');
const PLAIN_AT_END = new RegExp(`${cues.PLAIN_CODE.source}$`, 'i');
/** "Code:" as the whole of a label, which is how the shortest such mails read. */
const BARE_LABEL = /(?:^|\n)\**(?:code|c[oó]digo|codice|kode?|код)\** ?:[\s*]{0,8}$/i;
const YEAR = /^(?:19|20)\d\d$/;

/** A password can hold any character, so only its label shows where it is. */
const TEMPORARY_PASSWORD =
  /((?:temporary|one[- ]time|initial) password(?: is)?:[\s*`]{1,8})(?!\[redacted)(?=[^\s*`]{0,63}\d)[^\s*`]{6,64}/gi;

interface Candidate {
  token: string;
  shape: Shape;
  before: string;
  after: string;
  /** Whether the passage around it is about a code that opens an account. */
  isInCodeMail: boolean;
}

function isCode({ token, shape, before, after, isInCodeMail }: Candidate): boolean {
  const lead = before.slice(0, -20) + before.slice(-20).replace(CONNECTOR, '');
  const label = lead.slice(-40);
  if (NAME_AT_END.test(label)) {
    // Capitals after a cue are as often a shouted word, unless they end a line of ordinary text.
    return shape !== 'letters' || (LINE_END.test(after) && /[a-z]|[^ -~]/.test(label));
  }
  if (cues.OTHER_NUMBER.test(before.slice(-30)) || cues.OTHER_CODE.test(label.slice(-25))) return false;

  const isLabelled = PLAIN_AT_END.test(label);
  const isAlone = LINE_START.test(before.slice(-42)) && LINE_END.test(after);
  if (YEAR.test(token) && !isLabelled) return false;
  if (shape === 'letters') {
    const isNoWord = token.includes('-') || /[^AEIOUY]{4}/.test(token);
    return isInCodeMail && isNoWord && (isAlone || (isLabelled && /:[\s*]*$/.test(before)));
  }

  const sentence = `${lead.split(SENTENCE_END).at(-1)} ${token} ${after.split(SENTENCE_END)[0]}`;
  if (cues.CODE_NAME.test(sentence) || cues.ENTER_TO_SIGN_IN.test(sentence)) return true;
  if (cues.OTHER_CODE.test(sentence) || cues.OFFER.test(sentence)) return false;
  if (isInCodeMail && (isAlone || isLabelled)) return true;
  if (isLabelled && (shape === 'digits' || token.includes('-'))) {
    if (cues.YOUR_CODE.test(label) || (/^\d{6}$/.test(token) && BARE_LABEL.test(before))) return true;
    // Hotels and airlines call a booking's reference a confirmation code too.
    if (cues.CONFIRMATION_CODE.test(label)) return !cues.BOOKING.test(before + after);
  }

  const isTypical = shape === 'digits' && token.length >= 6;
  if (!isTypical) return false;
  if (cues.YOUR_CODE.test(isAlone ? before : sentence)) return true;
  return isInCodeMail && (/(?::|\bis)[\s*]*$/.test(before) || cues.PLAIN_CODE.test(sentence));
}

/** Masks the codes of one passage, from `start` on. */
function maskPassage(passage: string, start: number, found: Set<string>): string {
  const [isNamed, hasPlainCode, isAboutSigningIn, isAddressed] = [
    nearness(passage, cues.CODE_NAME),
    nearness(passage, cues.PLAIN_CODE),
    nearness(passage, cues.SIGNING_IN),
    nearness(passage, cues.WEAK_CUE),
  ];
  const masked = passage.replace(TOKEN, (token, index: number) => {
    const shape = index < start ? null : shapeOf(token);
    if (!shape) return token;
    const isInCodeMail = isNamed(index) || (isAboutSigningIn(index) && hasPlainCode(index));
    if (!isInCodeMail && !isAddressed(index)) return token;

    const before = passage.slice(Math.max(0, index - REACH), index);
    const after = passage.slice(index + token.length, index + token.length + REACH);
    if (isJoined(before, after)) return token;
    if (!found.has(token) && !isCode({ token, shape, before, after, isInCodeMail })) return token;
    found.add(token);
    return REDACTED;
  });
  return masked.slice(start).replace(TEMPORARY_PASSWORD, `$1${REDACTED}`);
}

/** The first white space from `place` on, so that a passage does not end inside a word or link. */
function nextBreak(text: string, place: number): number {
  const space = /[\s。，]|$/g;
  space.lastIndex = place;
  return space.exec(text)?.index ?? text.length;
}

export function maskCodes(text: string, context: string): string {
  const lead = context === '' ? '' : `${context}\n\n`;
  const whole = lead + text;
  const found = new Set<string>();
  let result = '';
  let done = lead.length;
  for (const [near, far] of rangesNear(whole, cues.CODE_WORD)) {
    if (far <= done) continue;
    // The first passage takes in the context, which is read and not returned.
    const from = near <= lead.length && done === lead.length ? 0 : Math.max(done, near);
    const start = Math.max(done, from);
    const end = nextBreak(whole, far);
    result += whole.slice(done, start) + maskPassage(whole.slice(from, end), start - from, found);
    done = end;
  }
  return result + whole.slice(done);
}
