/** The few values that are cut out of Gmail's own page. Its mail is never parsed, and nothing is evaluated. */
import { z } from 'zod';
import { ProviderError } from '../../errors.ts';
import { parseReply } from '../../reply-shape.ts';
import { listOf, positions, text } from './records.ts';

export interface SignedInAccount {
  /** In lower case. */
  address: string;
  name: string;
  slot: number;
}

export interface GmailPage {
  /** In lower case. */
  address: string;
  ik: string;
  buildNumber: number;
  buildLabel: string;
  token: string | null;
  /** Null where the page does not list them. */
  accounts: SignedInAccount[] | null;
}

const globals = positions({ 2: z.number(), 3: z.string(), 9: z.string().regex(/^\w+$/), 10: z.string() });
const tokenRow = positions({ 1: z.string() });
const accountsRow = positions({ 1: listOf(positions({ 0: z.string(), 3: z.number().nullable(), 4: text })) });

/** The JSON array that opens at `start`, or undefined if there is none. */
function arrayAt(html: string, start: number): unknown {
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\s,:\d.eE+-]+|null|true|false/y;
  token.lastIndex = start;
  let depth = 0;
  for (let match = token.exec(html); match; match = token.exec(html)) {
    if (match[0] === '[' || match[0] === '{') depth += 1;
    if ((match[0] === ']' || match[0] === '}') && --depth === 0) {
      try {
        return JSON.parse(html.slice(start, token.lastIndex));
      } catch {
        return undefined;
      }
    }
  }
  return undefined;
}

/**
 * The first array that follows `marker` and holds a string. Mail in the page lies inside string literals, where
 * each quote is escaped, so it can imitate a marker but never such an array.
 */
function arrayAfter(html: string, marker: RegExp): unknown {
  for (const match of html.matchAll(marker)) {
    const found = arrayAt(html, match.index + match[0].length);
    if (Array.isArray(found) && found.some((item) => typeof item === 'string')) return found;
  }
  return undefined;
}

/** Whether this is the mail application, whatever has become of its layout. */
export const isMailPage = (html: string): boolean => /\bGLOBALS\s*=|_GM_setData\(/.test(html);

export function parsePage(html: string): GmailPage {
  const found = arrayAfter(html, /\bGLOBALS\s*=\s*(?=\[)/g);
  if (!found) throw new ProviderError('protocol', 'Gmail page: found no GLOBALS array');
  const values = parseReply('Gmail page (GLOBALS)', globals, found);
  const token = arrayAfter(html, /"w43KIf"\s*:\s*(?=\[)/g);
  const accounts = arrayAfter(html, /(?=\[\s*"mla"\s*,)/g);
  return {
    address: values[10].toLowerCase(),
    ik: values[9],
    buildNumber: values[2],
    buildLabel: values[3],
    // Both can be had in another way, so an unknown shape need not stop anything.
    token: tokenRow.safeParse(token).data?.[1] ?? null,
    accounts:
      accountsRow
        .safeParse(accounts)
        .data?.[1].flatMap(({ 0: address, 3: slot, 4: name }) =>
          slot === null ? [] : [{ address: address.toLowerCase(), name: name ?? '', slot }],
        ) ?? null,
  };
}

/** The address in the title of the unread-mail feed. The words around it are localised. */
export function feedOwner(xml: string): string | null {
  const title = /^\s*(?:<\?xml[^>]*>\s*)?<feed[^>]*>\s*<title>([^<]{0,500})</.exec(xml)?.[1];
  return title?.match(/[\w.+'-]+@[\w-]+(?:\.[\w-]+)+/)?.[0].toLowerCase() ?? null;
}
