/** Compares a window with the cache. This is the only place that finds a message to be deleted. */
import type { Folder, RemoteMessage } from '../../../mail/model.ts';
import type { CachedMessage, SourceContext, Step } from '../../provider.ts';
import { folderList } from '../labels.ts';
import { messagesOf } from '../messages.ts';
import type { Visit } from '../transport/visit.ts';
import { secondAfter, tryWindow, unsteady, type Window } from './windows.ts';

export type Difference = Required<Pick<Step, 'folders' | 'messages' | 'removed'>>;

export const foldersFor = (context: SourceContext, window: Window, messages: RemoteMessage[]): Folder[] =>
  folderList(context.cache, window.labels, new Set(messages.flatMap(({ folderIds }) => folderIds)));

function lackedBy(window: Window, cached: CachedMessage[]): CachedMessage[] {
  if (cached.length === 0) return [];
  const listed = new Set(
    window.threads.flatMap(({ messages }) => messages.flatMap(({ id, labels }) => (labels ? id : []))),
  );
  return cached.filter(
    ({ remoteId, receivedAt }) =>
      receivedAt > window.after && receivedAt < window.before && !listed.has(remoteId),
  );
}

/** The messages that `window` lacks, and a second listing too. The caller must still confirm the owner. */
export async function deletedAmong(visit: Visit, window: Window, cached: CachedMessage[]): Promise<string[]> {
  let missing = lackedBy(window, cached);
  const deleted: string[] = [];
  // The second listing may come shorter than the first.
  for (let at = window.at; missing.length > 0;) {
    const again = await tryWindow(visit, at);
    if (!again) throw unsteady('came empty where it had shown mail');
    deleted.push(...lackedBy(again, missing).map(({ remoteId }) => remoteId));
    missing = missing.filter(({ receivedAt }) => receivedAt <= again.after);
    if (!again.next) break;
    at = again.next;
  }
  return deleted;
}

/** The window that begins with `date`. */
export const windowAt = (visit: Visit, date: number): Promise<Window | null> =>
  tryWindow(visit, { before: secondAfter(date), previous: null, anchor: null });

/** What the cache needs to match the window, once the window is known to be of this account. */
export async function compare(visit: Visit, window: Window): Promise<Difference> {
  const { cache, notBefore } = visit.context;
  const listed = messagesOf(window.threads).filter(
    ({ receivedAt }) => receivedAt >= (notBefore ?? -Infinity),
  );
  const cached = await cache.lookup(listed.map(({ remoteId }) => remoteId));
  const messages = listed.filter(({ version }, index) => cached[index]?.version !== version);
  const removed = await deletedAmong(visit, window, await cache.between(window.after, window.before));
  if (!window.anchored || removed.length > 0) await visit.confirmOwner();
  return { folders: foldersFor(visit.context, window, listed), messages, removed };
}
