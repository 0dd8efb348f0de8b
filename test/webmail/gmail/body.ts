import { MailCopy } from '../model/copies.ts';
import { digest, hash32 } from '../model/hash.ts';
import { memo, snippetOf } from '../model/text.ts';
import type { Mail, Message } from '../model/types.ts';
import { plainParts, type Part } from './plain-html.ts';
import { rewriteHtml } from './rewrite-html.ts';
import { sparse } from './wire.ts';

const CLIP_BYTES = 102 * 1024;
/** What was left of the clipped messages in a recording. */
const SHORT_CLIP_BYTES = 7300;

export interface Body {
  /** Before clipping. */
  parts: Part[];
  /** The body block of `fd` and of the page's boot data. */
  block: unknown[];
  /** The same under the harsh setting. */
  shortBlock: () => unknown[];
}

export const partId = (index: number): string => `0.${index + 1}`;

/** Like Gmail's, it lacks the slot. */
export const fileUrl = (message: Message, index: number, ik: string): string =>
  `https://mail.google.com/mail/?ui=2&ik=${ik}&attid=${partId(index)}&permmsgid=${message.webId}` +
  `&th=${message.hex.replace(/^0+/, '')}&view=att&zw`;

/** An inline picture has a view of its own, and a value that cannot be made up. */
export const pictureKey = (message: Message, part: string): string =>
  `ANGjdJ${digest(message.hex + part, 'base64url')}`;

export const pictureUrl = (message: Message, index: number, ik: string): string =>
  fileUrl(message, index, ik).replace(
    'view=att',
    `view=fimg&fur=ip&sz=s0-l75-ft&attbid=${pictureKey(message, partId(index))}&disp=emb`,
  );

/** The parts that fit, or nothing if they all do. The cut falls outside any tag, entity or character. */
function clip(parts: Part[], bytes: number): Part[] | undefined {
  // No UTF-16 unit takes more than three bytes, so most bodies need no counting.
  if (parts.reduce((sum, [, html]) => sum + html.length, 0) * 3 <= bytes) return undefined;
  let room = bytes;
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
    return index < 0 ? undefined : pictureUrl(message, index, ik);
  });
}

function blockOf(
  message: Message,
  ik: string,
  { parts, stylesheet, scope }: Markup,
  bytes: number,
): unknown[] {
  const clipped = clip(parts, bytes);
  const snippetHash = hash32(snippetOf(message));
  return sparse({
    1: (clipped ?? parts).map(([kind, html]) => [kind, null, [null, html], snippetHash ^ html.length]),
    2: clipped ? 1 : 0,
    3: clipped && `https://mail.google.com/mail/?ui=2&ik=${ik}&view=lg&permmsgid=${message.webId}`,
    4: stylesheet ? sparse({ 6: stylesheet }) : undefined,
    5: stylesheet ? `msg${scope}` : undefined,
    6: 1,
    7: stylesheet ? 1 : 0,
  });
}

export function renderBody(message: Message, ik: string): Body {
  const markup = messageMarkup(message, ik);
  return {
    parts: markup.parts,
    block: blockOf(message, ik, markup, CLIP_BYTES),
    shortBlock: () => blockOf(message, ik, markup, SHORT_CLIP_BYTES),
  };
}

export const wholeHtml = ({ parts }: Body): string => parts.map(([, html]) => html).join('');
