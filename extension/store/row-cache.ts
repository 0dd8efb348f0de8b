import { LRUCache } from 'lru-cache';

/** For all accounts together. */
export const ROW_CACHE_BYTES = 40_000_000;
const ENTRY_BYTES = 100;
const WIDE_CHARACTER = /[^\0-\xff]/;

export const weightOf = (text: string): number =>
  ENTRY_BYTES + text.length * (WIDE_CHARACTER.test(text) ? 2 : 1);

const texts = new LRUCache<number, string>({
  maxSize: ROW_CACHE_BYTES,
  maxEntrySize: 1_000_000,
  sizeCalculation: weightOf,
});
let tables = 0;

/** The JSON text of the rows of one table that were used last. */
export class RowCache {
  private readonly base = tables++ * 2 ** 32;

  get(key: number): string | undefined {
    return texts.get(this.base + key);
  }

  /** Undefined forgets the row. */
  set(key: number, text: string | undefined): void {
    texts.set(this.base + key, text);
  }

  clear(): void {
    for (const key of [...texts.keys()]) if (key >= this.base && key < this.base + 2 ** 32) texts.delete(key);
  }
}
