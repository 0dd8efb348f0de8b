import { escapeHtml } from '../model/text.ts';

/** Gmail's kinds of body part. */
export const NEW_TEXT = 0;
export const SIGNATURE = 1;
export const QUOTED = 2;
export type Part = [kind: number, html: string];

const LINK =
  /(\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?)\]']|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8})/;
const LONG_WORD = /(?<!\S)\S{31,}/g;
const BREAK = '\u{10fffd}';

export const safeRedirect = (url: string): string =>
  `https://www.google.com/url?q=${encodeURIComponent(Buffer.from(url).toString())}&source=gmail&ust=1790000000000000&usg=AOvVaw0`;

/** Gmail keeps runs of spaces with no-break spaces, and lets long words wrap. */
function textHtml(text: string): string {
  const breakable = text.replace(LONG_WORD, (word) => word.replace(/.{30}(?!$)/gu, `$&${BREAK}`));
  return escapeHtml(breakable)
    .replaceAll(BREAK, '<wbr>')
    .replaceAll('  ', '\u00a0 ')
    .replaceAll('\n', '<br>\r\n');
}

function linkHtml(target: string): string {
  const attributes = /^https?:/.test(target)
    ? `href="${escapeHtml(target)}" rel="noreferrer" target="_blank" data-saferedirecturl="${escapeHtml(safeRedirect(target))}"`
    : `href="mailto:${target}" target="_blank"`;
  return `<a ${attributes}>${textHtml(target)}</a>`;
}

function toHtml(text: string): string {
  if (!text.includes('://') && !text.includes('@')) return textHtml(text);
  return text
    .split(LINK)
    .map((run, index) => (index % 2 ? linkHtml(run) : textHtml(run)))
    .join('');
}

/** Plain text as Gmail shows it. Runs of `>` lines are quoted parts, and what follows `-- ` is a signature. */
export function plainParts(text: string): Part[] {
  const parts: Part[] = [];
  let own = NEW_TEXT;
  for (const line of text.replaceAll('\r\n', '\n').split(/(?<=\n)/)) {
    if (line === '-- \n') own = SIGNATURE;
    const kind = line.startsWith('>') ? QUOTED : own;
    const last = parts.at(-1);
    if (last?.[0] === kind) last[1] += line;
    else parts.push([kind, line]);
  }
  return parts.map(([kind, run]) => [kind, toHtml(run)]);
}
