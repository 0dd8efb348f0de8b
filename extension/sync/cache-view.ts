import { hash53 } from '../../shared/ids.ts';
import type { CachedMessage, CacheView } from '../providers/provider.ts';
import type { AccountCache } from '../store/account-cache.ts';
import { keywordsIn } from '../store/keywords.ts';
import type { MarkerRow } from '../store/records.ts';
import type { HeaderRow } from '../store/views.ts';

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
  return (await cache.rows(keys)).flatMap((row) => (row ? cachedMessage(cache, row) : []));
}

/** What a provider may know of the cache. */
export function cacheView(cache: AccountCache): CacheView {
  const { columns } = cache;
  return {
    folders: () => cache.state.folders,
    lookup: async (remoteIds) =>
      (await cache.rowsOf(remoteIds)).map((row) => row && cachedMessage(cache, row)),
    between: (after, before) => {
      const { receivedAt } = columns;
      const keys = columns.keysWhere(
        (key) => (receivedAt[key] ?? 0) > after && (receivedAt[key] ?? 0) < before,
      );
      return cachedMessages(cache, keys);
    },
    inThreads: (remoteThreadIds) =>
      cachedMessages(
        cache,
        [...new Set(remoteThreadIds)].flatMap((id) => columns.membersOf(hash53(id))),
      ),
    inFolder: (folderId) =>
      cachedMessages(
        cache,
        columns.keysWhere((key) => columns.folderIdsOf(key).includes(folderId)),
      ),
    countIn: (folderId) => cache.tally.allIn.get(folderId) ?? { total: 0, unread: 0 },
  };
}
