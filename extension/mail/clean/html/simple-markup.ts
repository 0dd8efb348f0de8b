import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { attributeAt, type HtmlAttributes, NO_ATTRIBUTES, type Tag, tagAt } from './elements.ts';

export interface MarkupListener {
  addText(text: string): void;
  startTag(tag: Tag, attributes: HtmlAttributes): void;
  endTag(tag: Tag): void;
}

const SPACE = 0x20;
const QUOTE = 0x22;
const SLASH = 0x2f;
const EQUALS = 0x3d;
const GREATER = 0x3e;

const isLetter = (code: number): boolean => code >= 0x61 && code <= 0x7a;

/** The end of a lower-case name such as `h1`, `o:p` or `data-id`, or `start` if none starts there. */
function nameEnd(html: string, start: number): number {
  if (!isLetter(html.charCodeAt(start))) return start;
  for (let at = start + 1; ; at++) {
    const code = html.charCodeAt(at);
    if (!isLetter(code) && !(code >= 0x30 && code <= 0x3a) && code !== 0x2d) return at;
  }
}

/** Reads the tag whose `<` is at `start`. Gives the offset after it, or -1 if it is not simple. */
function readTag(html: string, start: number, listener: MarkupListener): number {
  const isEndTag = html.charCodeAt(start + 1) === SLASH;
  const nameStart = start + (isEndTag ? 2 : 1);
  let at = nameEnd(html, nameStart);
  if (at === nameStart) return -1;
  const tag = tagAt(html, nameStart, at);
  if (tag.holdsRawText) return -1;

  let attributes = NO_ATTRIBUTES;
  while (!isEndTag && html.charCodeAt(at) === SPACE) {
    const end = nameEnd(html, at + 1);
    if (end === at + 1 || html.charCodeAt(end) !== EQUALS || html.charCodeAt(end + 1) !== QUOTE) return -1;
    const valueEnd = html.indexOf('"', end + 2);
    if (valueEnd < 0) return -1;
    const name = attributeAt(html, at + 1, end);
    if (name) {
      const value = html.slice(end + 2, valueEnd);
      if (attributes === NO_ATTRIBUTES) attributes = { ...NO_ATTRIBUTES };
      attributes[name] ??= value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    at = valueEnd + 1;
  }
  if (html.charCodeAt(at) !== GREATER) return -1;
  if (isEndTag) listener.endTag(tag);
  else listener.startTag(tag, attributes);
  return at + 1;
}

/**
 * Reads markup for as long as it is as regular as Gmail writes it: lower-case names, values in double quotes, and
 * no comments or raw text. Gives the offset from which htmlparser2's tokenizer must go on. That tokenizer looks at
 * every character, where this jumps over text and values, so cleaning Gmail's mail is measurably slower without it.
 */
export function readSimpleMarkup(html: string, listener: MarkupListener): number {
  for (let at = 0; ;) {
    const tagStart = html.indexOf('<', at);
    if (tagStart < 0) return at;
    if (tagStart > at) {
      const text = html.slice(at, tagStart);
      listener.addText(text.includes('&') ? decodeHTML(text) : text);
    }
    at = readTag(html, tagStart, listener);
    if (at < 0) return tagStart;
  }
}
