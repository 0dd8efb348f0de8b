import { Parser } from 'htmlparser2';
import { MailCopy } from './copies.ts';
import type { Address, Mail } from './types.ts';

const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};
const UNSEEN = new Set(['style', 'script', 'title']);
const INLINE = new Set(['a', 'b', 'i', 'u', 'em', 'strong', 'span', 'font', 'wbr']);
const SNIPPET_LENGTH = 200;
const CHUNK = 2048;

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (char) => ESCAPES[char] ?? char);

/** Cuts text without splitting a surrogate pair. */
export const cut = (text: string, length: number): string =>
  text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

export const formatAddress = ({ name, address }: Address): string =>
  name ? `${name} <${address}>` : address;

/** The words of the body, or at least the first `length` characters of them. */
export function wordsOf({ html, text = '' }: Mail, length = Infinity): string {
  if (html === undefined)
    return text
      .trimStart()
      .slice(0, length * 4)
      .replace(/\s+/g, ' ')
      .trim();
  let words = '';
  let unseen = false;
  const parser = new Parser({
    onopentagname(name) {
      unseen = UNSEEN.has(name);
      if (!INLINE.has(name)) words += ' ';
    },
    onclosetag: () => (unseen = false),
    ontext: (run) => (words += unseen ? '' : run),
  });
  const step = length === Infinity ? html.length : CHUNK;
  for (let at = 0; at < html.length && words.length < length; at += step) {
    parser.write(html.slice(at, at + step));
    words = words.replace(/\s+/g, ' ');
  }
  parser.end();
  return words.trim();
}

/** Remembers a function of an unchanging message. */
export function memo<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

/** Remembers a text that is made from a mail's body. Copies share their original's, and keep nothing. */
export function memoText(compute: (mail: Mail) => string): (mail: Mail) => string {
  const known = memo(compute);
  return (mail) => (mail instanceof MailCopy ? mail.reword(known(mail.original)) : known(mail));
}

const opening = memoText((mail) => cut(wordsOf(mail, SNIPPET_LENGTH), SNIPPET_LENGTH));

/** A copy's renamed words can make its opening too long again. */
export const snippetOf = (mail: Mail): string => cut(opening(mail), SNIPPET_LENGTH);
