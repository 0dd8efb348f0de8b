/** The filters that the columns answer. Each takes the keys that do not pass out of a set. */
import { hash53 } from '../../shared/ids.ts';
import type { Folder } from '../mail/model.ts';
import { Flag } from '../store/flags.ts';
import type { ArrivalKind } from '../store/records.ts';
import type { ColumnsView } from '../store/views.ts';
import { KeySet } from '../text-index/key-set.ts';

export function keepInFolders(
  keys: KeySet,
  columns: ColumnsView,
  folders: Folder[],
  inside: boolean,
): KeySet {
  const ids = new Set(folders.map(({ id }) => id));
  const passes = Uint8Array.from(columns.folderSets, (set) =>
    Number(set.some((id) => ids.has(id)) === inside),
  );
  return passes.includes(0) ? keys.keepBy(columns.folderSet, passes) : keys;
}

/** Both ends are left out. The content's size stands in for one that is not known, if it may be used. */
export async function keepSized(
  keys: KeySet,
  columns: ColumnsView,
  [low, high]: [number, number],
  content: boolean,
): Promise<KeySet> {
  const [size, contentSize] = await Promise.all([
    columns.load('size'),
    content && columns.load('contentSize'),
  ]);
  return keys.keep((key) => {
    const given = size[key] ?? -1;
    const bytes = given < 0 && contentSize ? (contentSize[key] ?? -1) : given;
    return bytes > low && bytes < high;
  });
}

export async function keepSince(
  keys: KeySet,
  columns: ColumnsView,
  counts: [ArrivalKind, number][],
): Promise<KeySet> {
  const later = new KeySet();
  for (const [kind, count] of counts) {
    const column = await columns.load(kind);
    later.unite(keys.copy().keep((key) => (column[key] ?? 0) > count));
  }
  return later;
}

export async function keepRfcId(keys: KeySet, columns: ColumnsView, id: string): Promise<KeySet> {
  const [hashes, hash] = [await columns.load('rfcHash'), hash53(id)];
  const found = new KeySet();
  for (let key = hashes.indexOf(hash); key >= 0; key = hashes.indexOf(hash, key + 1)) found.add(key);
  return keys.intersect(found);
}

/** Keeps every message of the threads whose newest, drafts aside, is one of `mine`. */
export function keepLastFrom(keys: KeySet, columns: ColumnsView, mine: KeySet): KeySet {
  const found = new KeySet();
  const seen = new KeySet();
  for (const key of mine.keys()) {
    if (seen.has(key)) continue;
    const members = columns.threadOf(key);
    const last = members.findLast((member) => !columns.has(member, Flag.draft));
    for (const member of members) seen.add(member);
    if (last !== undefined && mine.has(last)) for (const member of members) found.add(member);
  }
  return keys.intersect(found);
}
