import { isJoined, isQuantity, shapeOf, TOKEN, type Shape } from './code-shape.ts';
import * as cues from './cues.ts';
import { nearness, nextBreak, rangesNear, united, unquoted } from './passages.ts';

const REDACTED = '[redacted code]';
/** How far from a token its sentence is read. Fixed reaches keep the time linear. */
const REACH = 140;

/** What may stand between a cue and its code: "is", a colon, emphasis, or a table's rule. */
const CONNECTOR =
  /(?:[\s:：=#*_`"'“«「【[|>–—-]|\b(?:is|ist|lautet|est|es|är|er)\b|[èéは为為是은는]|это){0,14}$/i;
const SENTENCE_END = /[.!?]\s|[。！？]|\n\s*\n/;
const LINE_START = /(?:^|\n|\|)(?:[ \t\u00a0*_`#>"[【「-]|\d\d?\. ){0,40}$/;
const LINE_END = /^[ \t\u00a0*_`"\]】」.]{0,40}(?:\r?\n|\||$)/;
const NAME_AT_END = new RegExp(String.raw`${cues.CODE_NAME.source}[^\s\d.!?]{0,8}$`, 'i');
const PLAIN_AT_END = new RegExp(`${cues.PLAIN_CODE.source}$`, 'i');
/** A cue that has its code, so that other numbers in its sentence are something else. */
const NAME_WITH_CODE = new RegExp(
  String.raw`${cues.CODE_NAME.source}(?: is|:)[\s*]{1,4}(?:\d{3}|\[redacted)`,
  'i',
);
/** A token that is presented as the value of something. */
const ANNOUNCED = /(?:[:：]|\b(?:is|ist|lautet|est|es))[\s*_`#"]{0,8}$/i;
/** A token that is to be typed, or that leads a subject in brackets. */
const SET_APART = /(?:enter |type |(?:^|\n|: )[[【])$/i;
const SIGN_IN_AT_END = /\b(?:log|sign) ?in$/i;
const OTHER_SCRIPT = /[\u0400-\u04ff\u3040-\ud7af]/;
const YEAR = /^(?:19|20)\d\d$/;

/** A password can hold any character, so only its label shows where it is. */
const TEMPORARY_PASSWORD = new RegExp(
  String.raw`(${cues.TEMPORARY_PASSWORD.source}(?: (?:is|lautet|est|es|é|è)[:\s]| ?[:：])[\s*\x60]{0,8})(?!\[redacted)(?=[^\s*\x60]{0,63}\d)[^\s*\x60]{6,64}`,
  'gi',
);

interface CodeCandidate {
  token: string;
  shape: Shape;
  before: string;
  after: string;
  /** Whether the passage around it is about a code that opens an account. */
  isInCodeMail: boolean;
  /** Whether it tells of a booking or payment that is done, and asks for no code. */
  isSettled: () => boolean;
}

const isToBeEntered = (before: string, after: string): boolean =>
  cues.ENTER_AFTER.test(after) && cues.ENTER_BEFORE.test(before.slice(-20));

function isCode({ token, shape, before, after, isInCodeMail, isSettled }: CodeCandidate): boolean {
  if (isQuantity(after)) return false;
  const lead = before.slice(0, -20) + before.slice(-20).replace(CONNECTOR, '');
  const label = lead.slice(-40);
  const isNamed = NAME_AT_END.test(label);
  const isAnnounced = ANNOUNCED.test(before.slice(-16));
  if (cues.REFERENCE_NAME.test(label.slice(-28)) && isSettled()) return false;
  if (isNamed && shape === 'letters') {
    // Capitals after a cue are as often a shouted word, unless they end a line of ordinary text.
    return LINE_END.test(after) && /[a-z]|[^ -~]/.test(label);
  }
  if (isNamed && isAnnounced) return true;
  if (shape === 'doubtful' || isJoined(before, after)) return false;
  if (isNamed) return true;
  if (cues.OTHER_NUMBER.test(before.slice(-30)) || cues.OTHER_CODE.test(label.slice(-25))) return false;

  const isLabelled = PLAIN_AT_END.test(label);
  const isAlone = LINE_START.test(before.slice(-42)) && LINE_END.test(after);
  if (YEAR.test(token) && !isLabelled) return false;
  if (shape === 'letters') {
    const isNoWord = token.includes('-') || /[^AEIOUY]{4}/.test(token);
    if (isInCodeMail) return isNoWord && (isAlone || (isLabelled && isAnnounced));
    const naming = isLabelled && isAnnounced ? label : (/^ is [^.\n]*/.exec(after)?.[0] ?? '');
    const isGiven = cues.CONFIRMATION_CODE.test(naming) || cues.YOUR_CODE.test(naming);
    const around = before + after;
    return isGiven && token.includes('-') && !cues.BOOKING.test(around) && !cues.OFFER.test(around);
  }

  const opening = lead.split(SENTENCE_END).at(-1) ?? '';
  const sentence = `${opening} ${token} ${after.split(SENTENCE_END)[0]}`;
  if (NAME_WITH_CODE.test(opening) && /\b(?!or|and)[a-z]+ $/i.test(before.slice(-20))) return false;
  if (cues.CODE_NAME.test(sentence) || cues.SIGN_IN_WITH.test(sentence)) return true;
  if (shape === 'digits' && isToBeEntered(before, after)) return true;
  if (cues.OTHER_CODE.test(sentence) || cues.OFFER.test(sentence)) return false;
  if (!isLabelled && cues.OTHER_USE.test(opening) && !cues.PLAIN_CODE.test(sentence)) return false;
  if (isInCodeMail && (isAlone || isLabelled || (isAnnounced && SIGN_IN_AT_END.test(label)))) return true;

  // Nothing names a one-time code outright from here on, so the token has to look like one.
  const isTypical = shape === 'digits' && token.length >= 6;
  if (isTypical && isInCodeMail && (isAnnounced || cues.PLAIN_CODE.test(sentence))) return true;
  if (isTypical && cues.KEEP_SECRET.test(after.slice(0, 50))) return true;
  if (isTypical && isInCodeMail && SET_APART.test(before.slice(-7))) return true;
  if (isTypical && cues.YOUR_CODE.test(isAlone ? before : sentence)) return true;
  if (!isLabelled && !isAnnounced) return false;
  if (shape === 'digits' && cues.YOUR_CODE.test(opening)) return true;
  // A booking has a confirmation code too, and a meeting a passcode.
  if (cues.BOOKING.test(before + after)) return false;
  if (isTypical && cues.THE_CODE.test(opening)) return true;
  return cues.CONFIRMATION_CODE.test(label) && (shape === 'digits' || /[a-z-]/.test(token));
}

/** Masks the codes of one passage, from `start` on. */
function maskPassage(passage: string, start: number, found: Set<string>): string {
  const [isNamed, asksToVerify, hasPlainCode, isAboutSigningIn, hasWeakCue, isDone, asksForCode] = [
    nearness(passage, cues.CODE_NAME),
    nearness(passage, cues.VERIFY_YOUR),
    nearness(passage, cues.PLAIN_CODE),
    nearness(passage, cues.SIGNING_IN),
    nearness(passage, cues.WEAK_CUE),
    nearness(passage, cues.SETTLED),
    nearness(passage, cues.ENTER_CODE),
  ];
  let masked = '';
  let done = start;
  for (let match; (match = TOKEN.exec(passage));) {
    const { 0: token, index } = match;
    const shape = index < start ? null : shapeOf(token);
    if (!shape) continue;
    const isInCodeMail =
      isNamed(index) || asksToVerify(index) || (isAboutSigningIn(index) && hasPlainCode(index));
    const before = unquoted(passage.slice(Math.max(0, index - REACH), index));
    const after = unquoted(passage.slice(index + token.length, index + token.length + REACH));
    if (!isInCodeMail && !hasWeakCue(index) && !isToBeEntered(before, after)) continue;

    const isSettled = (): boolean => isDone(index) && !asksToVerify(index) && !asksForCode(index);
    const isRepeated = found.has(token) && !isJoined(before, after);
    if (!isRepeated && !isCode({ token, shape, before, after, isInCodeMail, isSettled })) continue;
    found.add(token);
    masked += passage.slice(done, index) + REDACTED;
    done = index + token.length;
  }
  return (masked + passage.slice(done)).replace(TEMPORARY_PASSWORD, (whole, label: string) => {
    found.add(whole.slice(label.length));
    return label + REDACTED;
  });
}

/** What it masks is added to `secrets`. */
export function maskCodes(text: string, context: string, secrets: Set<string>): string {
  const lead = context === '' ? '' : `${context}\n\n`;
  const whole = lead + text;
  const passages = united([
    ...rangesNear(whole, cues.CODE_WORD),
    ...rangesNear(whole, cues.NAMELESS_CUE.latin),
    ...(OTHER_SCRIPT.test(whole) ? rangesNear(whole, cues.NAMELESS_CUE.other) : []),
  ]);
  if (passages.length === 0) return text;
  // A code counts as repeated only further on. Otherwise a draft could try guesses above the code that it quotes.
  const found = new Set<string>();
  let result = '';
  let done = lead.length;
  for (const [near, far] of passages) {
    if (far <= done) continue;
    // The first passage takes in the context, which is read and not returned.
    const from = near <= lead.length && done === lead.length ? 0 : Math.max(done, near);
    const start = Math.max(done, from);
    const end = nextBreak(whole, far);
    result += whole.slice(done, start) + maskPassage(whole.slice(from, end), start - from, found);
    done = end;
  }
  for (const code of found) secrets.add(code);
  return result + whole.slice(done);
}
