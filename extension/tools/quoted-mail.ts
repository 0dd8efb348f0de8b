/** The earlier mail by which the compact view tells a quote from the writer's own lines. */
import type { BodyPart } from '../mail/model.ts';
import { parentHashOf } from '../store/column-format.ts';
import { Flag } from '../store/flags.ts';
import type { ContentView, HeaderRow } from '../store/views.ts';
import type { ContentMailbox } from './mailbox.ts';

const EARLIER_MESSAGES = 3;

/** What a message may be quoting between its own words: its parent, and those just before it. */
function quotedKeys({ columns }: ContentView, { key, headers }: HeaderRow, parts: BodyPart[]): number[] {
  if (!parts.some(({ kind, text }) => kind === 'new' && /^ *>/m.test(text))) return [];
  const thread = columns.threadOf(key);
  const parent = columns.keyOfRfcId(parentHashOf(headers));
  const keys = new Set([parent ?? key, ...thread.slice(0, thread.indexOf(key)).slice(-EARLIER_MESSAGES)]);
  keys.delete(key);
  return [...keys];
}

export async function quotedTexts(view: ContentView, row: HeaderRow, parts: BodyPart[]): Promise<string[]> {
  const contents = await view.contents(quotedKeys(view, row, parts));
  return contents.map((content) => content?.parts.map(({ text }) => text).join('') ?? '');
}

/** A body that came between two ranges of a message would shorten it, and the second range would skip words. */
export async function fetchQuoted(
  mailbox: ContentMailbox,
  keys: number[],
  signal: AbortSignal,
): Promise<void> {
  const missing = await mailbox.read(async ({ view, trust }) => {
    const stored =
      trust.bodies_pending > 0 ? keys.filter((key) => view.columns.has(key, Flag.bodyStored)) : [];
    const [rows, contents] = await Promise.all([view.headers(stored), view.contents(stored)]);
    return rows.flatMap((row, i) => quotedKeys(view, row, contents[i]?.parts ?? []));
  });
  await mailbox.fetchMissing(missing, signal);
}
