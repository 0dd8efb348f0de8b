import { MailCopy } from '../model/copies.ts';
import { hash32 } from '../model/hash.ts';
import { memo, snippetOf } from '../model/text.ts';
import type { Mail, Message } from '../model/types.ts';
import { plainParts, type Part } from './plain-html.ts';
import { rewriteHtml } from './rewrite-html.ts';
import { sparse } from './wire.ts';

const CLIP_BYTES = 102 * 1024;

export interface Body {
  /** Before clipping. */
  parts: Part[];
  /** The body block of `fd` and of the page's boot data. */
  block: unknown[];
}

export const partId = (index: number): string => `0.${index + 1}`;

/** Like Gmail's, it lacks the slot. */
export const fileUrl = (message: Message, index: number, ik: string, view = 'att'): string =>
  `https://mail.google.com/mail/?ui=2&ik=${ik}&attid=${partId(index)}&permmsgid=${message.webId}` +
  `&th=${message.hex.replace(/^0+/, '')}&view=${view}&zw`;

/** The parts that fit, or nothing if they all do. The cut falls outside any tag, entity or character. */
function clip(parts: Part[]): Part[] | undefined {
  // No UTF-16 unit takes more than three bytes, so most bodies need no counting.
  if (parts.reduce((sum, [, html]) => sum + html.length, 0) * 3 <= CLIP_BYTES) return undefined;
  let room = CLIP_BYTES;
  for (const [index, [kind, html]] of parts.entries()) {
    const size = Buffer.byteLength(html);
    if (size > room) {
      let kept = new TextDecoder().decode(Buffer.from(html).subarray(0, room), { stream: true });
      if (kept.lastIndexOf('<') > kept.lastIndexOf('>')) kept = kept.slice(0, kept.lastIndexOf('<'));
      return [...parts.slice(0, index), [kind, kept.replace(/&[#\w]{0,6}$/, '')]];
    }
    room -= size;
  }
  return undefined;
}

interface Markup {
  parts: Part[];
  stylesheet: string;
  scope: string;
}

function markupOf(
  { html, text = '' }: Mail,
  id: string,
  inlineUrl: (id: string) => string | undefined,
): Markup {
  const scope = String(hash32(id) | 0);
  return html === undefined
    ? { parts: plainParts(text), stylesheet: '', scope }
    : { ...rewriteHtml(html, { scope, inlineUrl }), scope };
}

const sharedMarkup = memo((original: Mail) => markupOf(original, original.messageId ?? '', () => undefined));

/** Copies share their original's markup, unless it can hold the address of an inline picture, which names the message. */
function messageMarkup(message: Message, ik: string): Markup {
  if (message instanceof MailCopy && !message.attachments.some(({ contentId }) => contentId)) {
    const shared = sharedMarkup(message.original);
    return { ...shared, parts: shared.parts.map(([kind, html]) => [kind, message.reword(html)]) };
  }
  return markupOf(message, message.hex, (id) => {
    const index = message.attachments.findIndex(({ contentId }) => contentId === id);
    return index < 0 ? undefined : fileUrl(message, index, ik, 'fimg');
  });
}

export function renderBody(message: Message, ik: string): Body {
  const { parts, stylesheet, scope } = messageMarkup(message, ik);
  const clipped = clip(parts);
  const snippetHash = hash32(snippetOf(message));
  const block = sparse({
    1: (clipped ?? parts).map(([kind, html]) => [kind, null, [null, html], snippetHash ^ html.length]),
    2: clipped ? 1 : 0,
    3: clipped && `https://mail.google.com/mail/?ui=2&ik=${ik}&view=lg&permmsgid=${message.webId}`,
    4: stylesheet ? sparse({ 6: stylesheet }) : undefined,
    5: stylesheet ? `msg${scope}` : undefined,
    6: 1,
    7: stylesheet ? 1 : 0,
  });
  return { parts, block };
}

export const wholeHtml = ({ parts }: Body): string => parts.map(([, html]) => html).join('');
