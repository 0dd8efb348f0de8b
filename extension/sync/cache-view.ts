import { hash53 } from '../../shared/ids.ts';
import type { CachedCounts, CachedMessage, CacheView } from '../providers/provider.ts';
import { Flag } from '../search/source.ts';
import type { AccountCache } from '../store/account-cache.ts';
import { keywordsIn } from '../store/keywords.ts';
import type { MarkerRow } from '../store/records.ts';
import type { HeaderRow } from '../store/views.ts';

const ROWS_AT_ONCE = 500;

export function cachedMessage({ columns }: AccountCache, row: HeaderRow | MarkerRow): CachedMessage {
  const { key, remoteId, remoteThreadId, handle, version } = row;
  return {
    remoteId,
    remoteThreadId,
    handle,
    version,
    receivedAt: columns.receivedAt[key] ?? 0,
    folderIds: columns.folderIdsOf(key),
    keywords: keywordsIn(columns.flags[key] ?? 0),
  };
}

export async function cachedMessages(cache: AccountCache, keys: number[]): Promise<CachedMessage[]> {
  const messages: CachedMessage[] = [];
  // A provider may ask for the whole mailbox, whose rows would take hundreds of megabytes at once.
  for (let start = 0; start < keys.length; start += ROWS_AT_ONCE) {
    const rows = await cache.rows(keys.slice(start, start + ROWS_AT_ONCE));
    for (const row of rows) if (row) messages.push(cachedMessage(cache, row));
  }
  return messages;
}

/** What a provider may know of the cache. */
export function cacheView(cache: AccountCache): CacheView {
  const { columns } = cache;
  const timeOf = (key: number): number => columns.receivedAt[key] ?? 0;
  const keysIn = (folderId?: string): number[] =>
    columns.keysWhere((key) => folderId === undefined || columns.folderIdsOf(key).includes(folderId));
  const countsOf = (keys: number[]): CachedCounts => ({
    total: keys.length,
    unread: keys.filter((key) => !columns.has(key, Flag.seen)).length,
    threads: new Set(keys.map((key) => columns.threadHash[key])).size,
  });
  return {
    folders: () => cache.state.folders,
    lookup: async (remoteIds) =>
      (await cache.rowsOf(remoteIds)).map((row) => row && cachedMessage(cache, row)),
    between: (after, before, folderId) =>
      cachedMessages(
        cache,
        keysIn(folderId).filter((key) => timeOf(key) > after && timeOf(key) < before),
      ),
    inThreads: (remoteThreadIds) =>
      cachedMessages(
        cache,
        [...new Set(remoteThreadIds)].flatMap((id) => columns.membersOf(hash53(id))),
      ),
    inFolder: (folderId, limit) =>
      cachedMessages(
        cache,
        keysIn(folderId)
          .sort((a, b) => timeOf(b) - timeOf(a))
          .slice(0, limit),
      ),
    countIn: (folderId) => countsOf(keysIn(folderId)),
    countOutsideSpamAndTrash: () => {
      const bins = cache.state.folders.filter(({ role }) => role === 'junk' || role === 'trash');
      return countsOf(
        keysIn().filter((key) => !bins.some(({ id }) => columns.folderIdsOf(key).includes(id))),
      );
    },
  };
}
