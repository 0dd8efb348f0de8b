import { hash53 } from '../../shared/ids.ts';
import type { CachedMessage, CacheView } from '../providers/provider.ts';
import type { AccountCache } from '../store/account-cache.ts';
import { keywordsIn } from '../store/flags.ts';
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
  return {
    folders: () => cache.state.folders,
    lookup: async (remoteIds) =>
      (await cache.rowsOf(remoteIds)).map((row) => row && cachedMessage(cache, row)),
    between: (after, before, folderId) =>
      cachedMessages(cache, columns.zones.select({ after, before, folderId })),
    inThreads: (remoteThreadIds) =>
      cachedMessages(
        cache,
        [...new Set(remoteThreadIds)].flatMap((id) => columns.membersOf(columns.threadNumberOf(hash53(id)))),
      ),
    inFolder: (folderId, limit) => cachedMessages(cache, columns.zones.select({ folderId, limit })),
    countIn: (folderId) => ({
      ...cache.tally.allIn(folderId),
      threads: columns.threadTally.countIn(folderId),
    }),
    countOutsideSpamAndTrash: () => {
      const bins = cache.state.folders.flatMap(({ id, role }) =>
        role === 'junk' || role === 'trash' ? id : [],
      );
      return { ...cache.tally.allOutside(bins), threads: columns.threadTally.countOutside(bins) };
    },
  };
}
