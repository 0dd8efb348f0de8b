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

const GLOBALS_READ = 11;

/** A script's string as JSON. Its other escapes are in no value that is read, and only have to parse. */
const asJson = (literal: string): string =>
  literal.replace(
    /\\x([0-9a-f]{2})|(\\(?:["\\/bfnrt]|u[0-9a-f]{4}))|\\.|\p{Cc}/gisu,
    (_, hex?: string, valid?: string) =>
      hex ? `\\u00${hex}` : valid && !/^\\[BFNRTU]/.test(valid) ? valid : '',
  );

/** The array that opens at `start`, up to so many items, or undefined if there is none. */
function arrayAt(html: string, start: number, items: number): unknown {
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},]|[\s:\d.eE+-]+|null|true|false/sy;
  token.lastIndex = start;
  let json = '';
  let depth = 0;
  let left = items;
  for (let match = token.exec(html); match; match = token.exec(html)) {
    const [piece] = match;
    const isEnough = piece === ',' && depth === 1 && --left === 0;
    json += isEnough ? ']' : piece.startsWith('"') ? asJson(piece) : piece;
    if (piece === '[' || piece === '{') depth += 1;
    if (isEnough || ((piece === ']' || piece === '}') && --depth === 0)) {
      try {
        return JSON.parse(json);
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
function arrayAfter(html: string, marker: RegExp, items: number): unknown {
  for (const match of html.matchAll(marker)) {
    const found = arrayAt(html, match.index + match[0].length, items);
    if (Array.isArray(found) && found.some((item) => typeof item === 'string')) return found;
  }
  return undefined;
}

/** Whether this is the mail application, whatever has become of its layout. */
export const isMailPage = (html: string): boolean => /\bGLOBALS\s*=|_GM_setData\(/.test(html);

export function parsePage(html: string): GmailPage {
  const found = arrayAfter(html, /\bGLOBALS\s*=\s*(?=\[)/g, GLOBALS_READ);
  if (!found) throw new ProviderError('protocol', 'Gmail page: found no GLOBALS array');
  const values = parseReply('Gmail page (GLOBALS)', globals, found);
  const token = arrayAfter(html, /"w43KIf"\s*:\s*(?=\[)/g, 2);
  const accounts = arrayAfter(html, /(?=\[\s*"mla"\s*,)/g, 2);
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
