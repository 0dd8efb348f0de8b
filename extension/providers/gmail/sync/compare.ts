/** Compares a window with the cache. This is the only place that finds a message to be deleted. */
import type { Folder, RemoteMessage } from '../../../mail/model.ts';
import type { CachedMessage, SourceContext, Step } from '../../provider.ts';
import { folderList } from '../labels.ts';
import { handleOf, messagesOf } from '../messages.ts';
import type { Visit } from '../transport/visit.ts';
import { DATE_SLACK, secondAfter, tryWindow, unsteady, type DateWindow } from './windows.ts';

export type Difference = Required<Pick<Step, 'folders' | 'messages' | 'removed'>>;

export const foldersFor = (context: SourceContext, window: DateWindow, messages: RemoteMessage[]): Folder[] =>
  folderList(context.cache, window.labels, new Set(messages.flatMap(({ folderIds }) => folderIds)));

/** Those of `cached` that the window neither lists, nor might list in a row that was not understood. */
function lackedBy({ threads, oddRows }: DateWindow, cached: CachedMessage[]): CachedMessage[] {
  if (cached.length === 0 || oddRows.some(({ id }) => id === null)) return [];
  const odd = new Set(oddRows.map(({ id }) => id));
  const listed = new Set(
    threads.flatMap(({ messages }) => messages.flatMap(({ id, labels }) => (labels ? id : []))),
  );
  return cached.filter((message) => !listed.has(message.remoteId) && !odd.has(handleOf(message).rowId));
}

/**
 * The messages that `window` lacks, and a second listing too. That one begins shortly after their own date: the same
 * request again would lose the same mail at its edges. The caller must still confirm the owner.
 */
export async function deletedAmong(
  visit: Visit,
  window: DateWindow,
  cached: CachedMessage[],
): Promise<string[]> {
  const covered = cached.filter(({ receivedAt }) => receivedAt > window.after && receivedAt < window.before);
  let missing = lackedBy(window, covered);
  if (missing.length === 0) return [];
  const newest = missing.reduce((date, { receivedAt }) => Math.max(date, receivedAt), -Infinity);
  const deleted: string[] = [];
  // Where the oldest mail is what was deleted, only an earlier window has rows to show it.
  let again = (await windowAt(visit, newest + DATE_SLACK)) ?? (await tryWindow(visit, window.at));
  for (; again; again = await tryWindow(visit, again.next)) {
    const { after } = again;
    const lacked = lackedBy(again, missing);
    for (const { remoteId, receivedAt } of lacked) if (receivedAt > after) deleted.push(remoteId);
    missing = lacked.filter(({ receivedAt }) => receivedAt <= after);
    if (missing.length === 0 || !again.next) return deleted;
  }
  throw unsteady('came empty where it had shown mail');
}

/** The window that begins with `date`. */
export const windowAt = (visit: Visit, date: number): Promise<DateWindow | null> =>
  tryWindow(visit, { before: secondAfter(date), previous: null, anchor: null });

/** The window's messages that the cache lacks or holds in another state. `read` are those already read from it. */
export async function changesIn(
  { context }: Visit,
  window: DateWindow,
  read: CachedMessage[],
): Promise<Omit<Difference, 'removed'>> {
  const { cache, notBefore } = context;
  const listed = messagesOf(window.threads).filter(
    ({ receivedAt }) => receivedAt >= (notBefore ?? -Infinity),
  );
  const versions = new Map(read.map(({ remoteId, version }) => [remoteId, version]));
  // A row also lists its thread's messages of other dates.
  const others = listed.map(({ remoteId }) => remoteId).filter((remoteId) => !versions.has(remoteId));
  for (const cached of await cache.lookup(others)) if (cached) versions.set(cached.remoteId, cached.version);
  const messages = listed.filter(({ remoteId, version }) => versions.get(remoteId) !== version);
  return { folders: foldersFor(context, window, listed), messages };
}

/** What the cache needs to match the window, once the window is known to be of this account. */
export async function compare(visit: Visit, window: DateWindow): Promise<Difference> {
  const covered = await visit.context.cache.between(window.after, window.before);
  const changes = await changesIn(visit, window, covered);
  const removed = await deletedAmong(visit, window, covered);
  if (!window.anchored || removed.length > 0) await visit.confirmOwner();
  return { ...changes, removed };
}
