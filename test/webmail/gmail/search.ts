import { countBelow, hexAt } from '../model/date-index.ts';
import type { Mailbox } from '../model/mailbox.ts';
import type { Message, Thread } from '../model/types.ts';
import { parseQuery, type Query } from './query.ts';

function* rowsOf(query: Query, byThread: boolean): Generator<Message, undefined> {
  const { all } = query.index;
  const seen = new Set<Thread>();
  for (let position = countBelow(all, hexAt(query.before)) - 1; position >= 0; position--) {
    const message = all[position];
    if (!message || message.date < query.after) return;
    if (seen.has(message.thread) || !query.test(message)) continue;
    if (byThread) seen.add(message.thread);
    yield message;
  }
}

/** Walks only as far as a request needs, and goes on from there when the next page of that search is asked for. */
export class Searches {
  readonly #mailbox: Mailbox;
  #last?: { key: string; query: Query; rows: Message[]; rest: Generator<Message, undefined> };

  constructor(mailbox: Mailbox) {
    this.#mailbox = mailbox;
  }

  /** The newest matching message of each row, for `count` rows or more unless fewer match. */
  find(text: string, count: number, byThread: boolean): { query: Query; rows: readonly Message[] } {
    const key = `${this.#mailbox.version} ${byThread} ${text}`;
    if (this.#last?.key !== key) {
      const query = parseQuery(this.#mailbox, text);
      this.#last = { key, query, rows: [], rest: rowsOf(query, byThread) };
    }
    const { rows, rest } = this.#last;
    while (rows.length < count) {
      const { value } = rest.next();
      if (!value) break;
      rows.push(value);
    }
    return this.#last;
  }
}
