/** Reads a new message of a long thread by name, so that the thread is not downloaded again for each reply. */
import { listIdOf } from '../../mail/bulk.ts';
import type { MessageRef, RemoteMessage } from '../../mail/model.ts';
import { SENT } from './labels.ts';
import { handleOf, toContent, toMessage } from './messages.ts';
import type { FullThread } from './replies/threads.ts';
import { threadOf } from './single-messages.ts';
import type { Visit } from './transport/visit.ts';

/** A thread with fewer other messages is read whole, which tells more. */
const LONG_THREAD = 5;
const MAX_LISTED = 1000;
const MAX_THREADS = 200;

/** A message that is asked for by name comes without its sender, labels and List-Id. */
export class NewReplies {
  /** The sender and the labels are as the latest polls gave them. */
  private readonly listed = new Map<string, RemoteMessage>();

  noteListed(messages: RemoteMessage[]): void {
    for (const message of messages) {
      this.listed.delete(message.remoteId);
      // A draft may have been saved again since.
      if (!message.keywords.includes('$draft')) this.listed.set(message.remoteId, message);
    }
    for (const remoteId of [...this.listed.keys()].slice(0, -MAX_LISTED)) this.listed.delete(remoteId);
  }

  /** A reply is taken to have the List-Id of the mail before it, if Gmail marks both alike. */
  noteWhole(visit: Visit, thread: FullThread): void {
    const newest = thread.messages.findLast(({ labels }) => labels && !labels.includes(SENT));
    if (!newest || thread.messages.length < LONG_THREAD) return;
    const isBulk = toMessage(thread, newest).markedBulk === true;
    const others = visit.known.lists?.filter(({ rowId }) => rowId !== thread.id) ?? [];
    const lists = [...others, { rowId: thread.id, listId: listIdOf(newest.listId), isBulk }];
    visit.note({ lists: lists.slice(-MAX_THREADS) });
  }

  /** Of the rows whose wanted messages are all new replies in a long thread. */
  async read(visit: Visit, rows: MessageRef[][]): Promise<RemoteMessage[]> {
    const asked: RemoteMessage[][] = [];
    for (const refs of rows) {
      const listed = refs.flatMap(({ remoteId }) => this.listed.get(remoteId) ?? []);
      for (const { remoteId } of refs) this.listed.delete(remoteId);
      const [first] = listed;
      if (!first || listed.length < refs.length || handleOf(first).rowId !== first.remoteThreadId) continue;
      const cached = await visit.context.cache.inThreads([first.remoteThreadId]);
      if (cached.length - refs.length >= LONG_THREAD) asked.push(listed);
    }
    if (asked.length === 0) return [];
    const described = await visit.named(
      asked.map((listed) => ({
        threadId: listed[0]?.remoteThreadId ?? '',
        messageIds: listed.map(({ remoteId }) => remoteId),
      })),
    );
    return asked.flat().flatMap((listed) => {
      const full = described.find(({ id }) => id === listed.remoteId);
      if (!full?.body) return [];
      const { headers } = toMessage(threadOf(listed), full);
      return {
        ...listed,
        headers: { ...headers, from: listed.headers.from },
        headersComplete: true,
        list: this.listOf(visit, listed),
        content: toContent(full.body),
      };
    });
  }

  private listOf(visit: Visit, message: RemoteMessage): RemoteMessage['list'] {
    if (message.folderIds.includes(SENT)) return {};
    const before = visit.known.lists?.find(({ rowId }) => rowId === message.remoteThreadId);
    return before && before.isBulk === message.markedBulk ? { listId: before.listId } : undefined;
  }
}
