import { z } from 'zod';
import { ToolError } from '../../../shared/errors.ts';
import { hash53 } from '../../../shared/ids.ts';
import type { SearchArgs } from '../../../shared/tools/index.ts';
import type { Place } from '../../search/order.ts';
import type { HeaderView } from '../../store/views.ts';

/** All that the order of the first page rested on. Nothing is kept elsewhere, so it survives a restart. */
export interface SearchCursor {
  now: number;
  after: Place;
  rarities: number[];
  /** By `numberingOf` each account: the key after the first page's last match. */
  firstLateKeys: Partial<Record<string, number>>;
  /** The first page's, since later ones leave out some of the mail that has come meanwhile. */
  asOf?: string;
}

const packed = z.tuple([
  z.string(),
  z.number().min(0).max(8e15),
  z.tuple([z.number(), z.number(), z.number(), z.string()]),
  z.array(z.int().min(1).max(255)),
  z.record(z.string(), z.int().min(0)),
  z.string().optional(),
]);

/** Names an account, and the way in which its mail is numbered now. A cache of format 1 goes by its tag alone. */
export function numberingOf({ tag, renumbered, arrivals }: HeaderView): string {
  const era = arrivals.origin + renumbered;
  return era === 0 ? tag : tag + (era % 36 ** 3).toString(36);
}

export function firstLateKeyIn({ firstLateKeys }: SearchCursor, view: HeaderView): number {
  // The first release's cursors have the tag alone.
  const key = firstLateKeys[numberingOf(view)] ?? (view.renumbered ? undefined : firstLateKeys[view.tag]);
  if (key !== undefined || !Object.keys(firstLateKeys).some((name) => name.startsWith(view.tag)))
    return key ?? 0;
  throw new ToolError(
    'invalid_input',
    'cursor: The cache has been rebuilt or much reduced since the first page, so this cursor no longer holds.',
    'Search again without it.',
  );
}

/** Names a search by all that decides its rows and their order. */
export function searchName(args: SearchArgs, sort: string, content: boolean): string {
  const texts = [
    args.query,
    args.account?.toLowerCase(),
    args.from,
    args.to,
    args.subject,
    args.folder,
    args.after,
    args.before,
  ];
  const others = [args.is_unread, args.is_pinned, args.has_attachment, args.group, sort, content];
  // Arguments that came after the first release count only where they are given, so that its cursors hold.
  if (args.about?.trim() || args.since?.trim()) texts.push(args.about, args.since);
  return hash53(JSON.stringify([texts.map((text) => text?.trim() ?? ''), others]))
    .toString(36)
    .slice(-6);
}

export function writeCursor(
  search: string,
  { now, after, rarities, firstLateKeys, asOf }: SearchCursor,
): string {
  const json = JSON.stringify([
    search,
    now,
    [after.rank, after.time, after.idHash, after.tag],
    rarities,
    firstLateKeys,
    asOf,
  ]);
  return btoa(json).replace(/=+$/, '');
}

export function readCursor(text: string): SearchCursor & { search: string } {
  try {
    const [search, now, [rank, time, idHash, tag], rarities, firstLateKeys, asOf] = packed.parse(
      JSON.parse(atob(text)),
    );
    return { search, now, after: { rank, time, idHash, tag }, rarities, firstLateKeys, asOf };
  } catch {
    throw new ToolError(
      'invalid_input',
      'cursor: This is not a cursor.',
      'Pass next_cursor exactly as it came.',
    );
  }
}
