import { Parser } from 'htmlparser2';
import { hash32 } from '../model/hash.ts';
import { escapeHtml } from '../model/text.ts';
import { NEW_TEXT, QUOTED, safeRedirect, SIGNATURE, type Part } from './plain-html.ts';

const DROPPED = new Set(['script', 'style', 'title', 'iframe', 'object', 'svg', 'template']);
const UNWRAPPED = new Set(['html', 'head', 'meta', 'link', 'base', 'embed', 'noscript']);
const VOID = new Set(['area', 'br', 'col', 'hr', 'img', 'input', 'wbr']);
/** Gmail leaves these class names as they are. */
const KEPT_CLASS = /^(gmail_|MsoNormal$)/;

interface Context {
  /** A number of the message's own, which keeps its classes apart from the page's. */
  scope: string;
  inlineUrl(contentId: string): string | undefined;
}

const scoped = (name: string, scope: string): string => (KEPT_CLASS.test(name) ? name : `m_${scope}${name}`);

function scopeStylesheet(css: string, scope: string): string {
  const runs = css.replace(/\/\*[^]*?(\*\/|$)|<!--|-->/g, '').split(/(?<=[{}])/);
  const scopeSelector = (selector: string): string =>
    `.msg${scope} ${selector.trim().replace(/([.#])([\w-]+)/g, (_, mark, name) => mark + scoped(name, scope))}`;
  return runs
    .map((run) => run.trim())
    .map((run) =>
      run.endsWith('{') && !run.startsWith('@') ? run.split(',').map(scopeSelector).join(',') : run,
    )
    .join('');
}

function rewriteAttributes(tag: string, given: Record<string, string>, context: Context): string {
  const kept = Object.entries(given).filter(([name]) => /^(?!on|data-)[a-z-]+$/.test(name));
  const attributes: Record<string, string | undefined> = Object.fromEntries(kept);
  const { id, href, src } = attributes;
  attributes.class &&= attributes.class.replace(/\S+/g, (name) => scoped(name, context.scope));
  if (id) attributes.id = `m_${context.scope}${id}`;
  if (tag === 'a' && href) {
    if (/^\s*(javascript|data|vbscript):/i.test(href)) attributes.href = undefined;
    else attributes.target = '_blank';
    if (/^https?:/i.test(href)) attributes['data-saferedirecturl'] = safeRedirect(href);
  }
  if (tag === 'img' && src) {
    const proxied = `https://ci3.googleusercontent.com/meips/ADKq_N${hash32(src).toString(36)}=s0-d-e1-ft#${src}`;
    attributes.src = /^https?:/i.test(src) ? proxied : context.inlineUrl(src.replace(/^cid:/i, ''));
  }
  return Object.entries(attributes)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeHtml(value)}"`))
    .join('');
}

function kindOf(tag: string, { class: classes = '', type }: Record<string, string>): number | undefined {
  if (classes.includes('gmail_quote') || (tag === 'blockquote' && type === 'cite')) return QUOTED;
  return classes.includes('gmail_signature') ? SIGNATURE : undefined;
}

/** HTML as Gmail serves it: no scripts or comments, the stylesheet apart, and parts that cut across tags. */
export function rewriteHtml(html: string, context: Context): { parts: Part[]; stylesheet: string } {
  const parts: Part[] = [];
  let css = '';
  let depth = 0;
  let dropped: { tag: string; depth: number } | undefined;
  let section: { kind: number; depth: number } | undefined;
  const write = (text: string): void => {
    const kind = section?.kind ?? NEW_TEXT;
    const last = parts.at(-1);
    if (last?.[0] === kind) last[1] += text;
    else parts.push([kind, text]);
  };
  const shown = (tag: string): string => (tag === 'body' ? 'div' : tag.includes(':') ? 'u' : tag);
  const parser = new Parser({
    onopentag(tag, attributes) {
      depth++;
      if (DROPPED.has(tag)) dropped ??= { tag, depth };
      if (dropped || UNWRAPPED.has(tag)) return;
      const kind = kindOf(tag, attributes);
      if (kind) section ??= { kind, depth };
      write(`<${shown(tag)}${rewriteAttributes(tag, attributes, context)}>`);
    },
    ontext(text) {
      if (!dropped) write(escapeHtml(text));
      else if (dropped.tag === 'style') css += text;
    },
    onclosetag(tag) {
      if (!dropped && !UNWRAPPED.has(tag) && !VOID.has(tag)) write(`</${shown(tag)}>`);
      if (dropped?.depth === depth) dropped = undefined;
      if (section?.depth === depth) section = undefined;
      depth--;
    },
  });
  parser.end(html);
  return { parts, stylesheet: scopeStylesheet(css, context.scope) };
}
