import type { Message } from './types.ts';

const SORT_ABOVE = 64;

/** Messages in date order. A bulk load sorts once; a single arrival is spliced in. */
export class DateIndex {
  #sorted: Message[] = [];
  #pending: Message[] = [];
  unread = 0;

  get size(): number {
    return this.#sorted.length + this.#pending.length;
  }

  /** Oldest first. */
  get all(): readonly Message[] {
    const pending = this.#pending;
    if (pending.length === 0) return this.#sorted;
    this.#pending = [];
    if (pending.length > SORT_ABOVE) {
      this.#sorted = this.#sorted.concat(pending).sort((a, b) => (a.hex < b.hex ? -1 : 1));
    } else {
      for (const message of pending) this.#sorted.splice(countBelow(this.#sorted, message.hex), 0, message);
    }
    return this.#sorted;
  }

  add(message: Message): void {
    this.#pending.push(message);
    if (message.unread) this.unread++;
  }

  remove(message: Message): void {
    const position = countBelow(this.all, message.hex);
    this.#sorted.splice(position, 1);
    if (message.unread) this.unread--;
  }

  /** Up to `count` messages, newest first, after skipping the newest `offset`. */
  newest(offset: number, count: number): Message[] {
    const end = Math.max(0, this.size - offset);
    return this.all.slice(Math.max(0, end - count), end).reverse();
  }
}

/** The last time that fits in the 44 bits of an id. */
export const MAX_DATE = 2 ** 44 - 1;

export const hexAt = (date: number, low = 0): string =>
  Math.min(Math.max(Math.floor(date), 0), MAX_DATE)
    .toString(16)
    .padStart(11, '0') + (low & 0xfffff).toString(16).padStart(5, '0');

/** How many of the messages, which are in date order, come before that id. */
export function countBelow(messages: readonly Message[], hex: string): number {
  let low = 0;
  for (let high = messages.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((messages[middle]?.hex ?? '') < hex) low = middle + 1;
    else high = middle;
  }
  return low;
}
