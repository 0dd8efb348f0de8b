import { LINK_PURPOSE, OTHER_LINK, PASSWORD, SHORT_LIVED } from './cues.ts';
import { unquoted } from './passages.ts';

const REDACTED = '[redacted link]';
/** How far from a link its text and sentence are read. A fixed reach keeps the time linear. */
const REACH = 200;

const LONGEST_SCHEME = 20;

/** Chinese, Japanese and Korean put no space after an address. */
const NOT_IN_LINK = String.raw`\s<>"()[\]|\u3000-\u9fff\uac00-\ud7af\uff00-\uffef`;
/** Without the punctuation of the sentence that it ends. */
const LINK = new RegExp(
  String.raw`\b(?:[a-z]{2,${LONGEST_SCHEME}}://|www\.)[^${NOT_IN_LINK}]*(?:\[\w{0,40}\]=[^${NOT_IN_LINK}]*){0,20}[^${NOT_IN_LINK}.,;:!?'*]`,
  'gi',
);

/** Every link holds this mark, at most `LONGEST_SCHEME` characters from its start. */
const LINK_MARK = /:\/\/|www\./gi;

/** A path or parameter that says what the link is for. */
const SECRET_ADDRESS =
  /(?:reset|forgot|set|new|change|recover)[-_/]?(?:password|passwd|pwd?)|(?:password|passwd|pwd?)s?[-_/]?(?:reset|recover)|magic[-_]?(?:link|login|token)|passwordless|(?:verify|confirm|activate)[-_]?(?:e?mail|account|user)|(?:e?mail|account)[-_]?(?:verif|confirm|activat)|[/=](?:reset|verify|verification|confirm|activate|activation|magic|log-?in|sign[-_]?in|auth|recover|otp)(?:\.\w{2,4})?(?:[/?&#]|$)|[?&#](?:oobcode|otp|(?:login|auth|access|reset|confirmation|verification|activation|unlock)[-_]?(?:token|code|key))=|[?&]action=rp&/i;
const SECRET_PARAMETER =
  /[?&#;][\w-]{0,30}(?:token|code|key|otp|ticket|secret|nonce)=[^&#]|\/(?:reset|verify|magic|activate)\/(?!password|account|email)[a-z\d]{6}/i;
/** Pages whose address can name anything: a way to leave a list, and source code. */
const OTHER_ADDRESS = /unsubscribe|opt-?out|^(?:\/[\w.-]{1,100}){2,4}\/(?:blob|tree|commit|pull)\//i;
const CAMPAIGN_PARAMETER = /[?&]utm_\w{1,20}=[^&#]*/g;
const SENTENCE_END = /[.!?](?:\s|$)|[。！？]/;
const EARLIER_LINK = /https?:\/\/\S*|\[redacted link\]/i;
/** A button as cleaning writes it: a few words and their target, on a line of their own. */
const BUTTON = /(?<=^|\n)[^\n<>:.]{1,40} <$/;
/** Link text, or a sentence, that leaves it to the words before to say what the link does. */
const POINTER =
  /\b(?:here|link|button|below|url|browser|continue|confirm|yes|hier|ici|lien|aqu[ií]|enlace|qui)\b|ссылк|здесь|сюда|这里|這裡|여기|こちら|以下|下記|链接|連結|링크|아래/i;

/** A run that no person would write as a word: letters with digits, mixed capitals, or no vowels. */
function isOpaque(run: string): boolean {
  if (run.length >= 24 || /^\d{10}|[a-z][A-Z].*[a-z][A-Z]|[^aeiouy\d]{7}/.test(run)) return true;
  return run.length >= 8 ? /\d/.test(run) && /[a-z]/i.test(run) : /[a-z]\d+[a-z]/i.test(run);
}

/** Whether the address holds something unguessable. `https://example.com/login` opens nothing. */
function hasToken(tail: string): boolean {
  return SECRET_PARAMETER.test(tail) || (tail.match(/[a-z\d]{5,200}/gi) ?? []).some(isOpaque);
}

/** The path and query, with the escapes of a tracker's wrapping undone. */
function tailOf(link: string): string {
  return link
    .replace(/^(?:\w+:\/\/)?[^/?#]*/, '')
    .replace(/%(?:25)?([2-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(CAMPAIGN_PARAMETER, '');
}

/** Where a link's own words start, in Markdown or on a button, or -1. */
function labelStartIn(before: string, after: string): number {
  if (before.endsWith('](')) return before.lastIndexOf('[');
  return /^> ?(?:\n|$)/.test(after) ? before.search(BUTTON) : -1;
}

function wordsSaySecret(before: string, after: string, context: string): boolean {
  const labelStart = labelStartIn(before, after);
  const label = labelStart < 0 ? '' : before.slice(labelStart, -2);
  if (LINK_PURPOSE.test(label)) return true;
  const isNamed = label !== '' && !EARLIER_LINK.test(label);
  if (isNamed && OTHER_LINK.test(label)) return false;

  const lead = (labelStart < 0 ? before : before.slice(0, labelStart)).split(EARLIER_LINK).at(-1) ?? '';
  const sentences = lead.split(SENTENCE_END).filter((sentence) => /\p{L}/u.test(sentence));
  const last = sentences.at(-1) ?? '';
  const rest = after.split(/\n|[.!?]\s|[。[|]|https?:/)[0] ?? '';
  const standsAlone = /(?:^|\n)[\s*<]{0,9}$/.test(lead.slice(-10)) && !/\p{L}/u.test(rest);
  if (standsAlone && (isNamed || !OTHER_LINK.test(last))) {
    const nextWords = after.split(EARLIER_LINK, 1)[0] ?? '';
    if (LINK_PURPOSE.test(context) || PASSWORD.test(context) || SHORT_LIVED.test(nextWords)) return true;
  }
  // A button with a name of its own counts only where the words before point at it.
  if (isNamed && !POINTER.test(label)) return POINTER.test(last) && LINK_PURPOSE.test(last);

  const sentence = `${last} ${isNamed ? label : ''}${rest}`;
  if (LINK_PURPOSE.test(sentence)) return true;
  if (OTHER_LINK.test(sentence)) return false;
  const pointsBack = POINTER.test(sentence) || sentence.trim() === '' || /\?[^.]{0,30}:\s{0,4}$/.test(lead);
  return pointsBack && (LINK_PURPOSE.test(sentences.at(-2) ?? '') || LINK_PURPOSE.test(context));
}

/** The first link from `place` on. Looking for its mark first is several times quicker than trying each word. */
function nextLink(text: string, place: number): RegExpExecArray | null {
  LINK_MARK.lastIndex = place;
  const mark = LINK_MARK.exec(text);
  if (!mark) return null;
  LINK.lastIndex = Math.max(place, mark.index - LONGEST_SCHEME);
  return LINK.exec(text);
}

/** Masks the links in `secrets` too, and adds to it. */
export function maskLinks(text: string, context: string, secrets: Set<string>): string {
  if (!text.includes('://') && !text.includes('www.')) return text;
  for (let end = 0, match; (match = nextLink(text, end));) {
    const { 0: link, index: start } = match;
    end = start + link.length;
    const tail = tailOf(link);
    const isSecretAddress = SECRET_ADDRESS.test(tail);
    if (!hasToken(tail) && !(isSecretAddress && /[=/]\d{6}/.test(tail))) continue;
    if (OTHER_ADDRESS.test(tail)) continue;
    const before = unquoted(text.slice(Math.max(0, start - REACH), start));
    if (isSecretAddress || wordsSaySecret(before, unquoted(text.slice(end, end + REACH)), context)) {
      secrets.add(link);
    }
  }
  // A button's address is often given again further down, with no word of what it is.
  return secrets.size === 0 ? text : text.replace(LINK, (link) => (secrets.has(link) ? REDACTED : link));
}
