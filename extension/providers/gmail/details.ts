import { listIdOf } from '../../mail/bulk.ts';
import type { MessageRef, RemoteMessage } from '../../mail/model.ts';
import type { Details } from '../provider.ts';
import { handleOf, toContent, toMessage } from './messages.ts';
import { deletedAmong, windowAt } from './sync/compare.ts';
import type { Visit } from './transport/visit.ts';

export const THREADS_PER_REQUEST = 20;

/** A message that `fd` leaves out may only have moved to another thread, so it is looked for by date. */
async function confirmGone(visit: Visit, remoteIds: string[]): Promise<string[]> {
  const cached = (await visit.context.cache.lookup(remoteIds)).filter((message) => message !== undefined);
  if (cached.length === 0) return [];
  const window = await windowAt(visit, Math.max(...cached.map(({ receivedAt }) => receivedAt)));
  const gone = window ? await deletedAmong(visit, window, cached) : [];
  if (gone.length > 0) await visit.confirmOwner();
  return gone;
}

export async function details(visit: Visit, refs: MessageRef[], withContent: boolean): Promise<Details> {
  const rowIds = [...new Set(refs.map((ref) => handleOf(ref).rowId))];
  const wanted = new Set(refs.map(({ remoteId }) => remoteId));
  const found = new Map<string, RemoteMessage>();
  const named = new Set<string>();
  for (let start = 0; start < rowIds.length; start += THREADS_PER_REQUEST) {
    const threads = await visit.threads(rowIds.slice(start, start + THREADS_PER_REQUEST));
    for (const thread of await visit.completed(threads, wanted)) {
      for (const message of thread.messages) {
        if (!message.labels) continue;
        named.add(message.id);
        if (!message.body) continue;
        found.set(message.id, {
          ...toMessage(thread, message),
          list: { listId: listIdOf(message.listId) },
          ...(withContent && { content: toContent(message.body) }),
        });
      }
    }
  }
  const missing = [...wanted].filter((remoteId) => !named.has(remoteId));
  return { found: [...found.values()], gone: await confirmGone(visit, missing) };
}
