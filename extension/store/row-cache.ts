import { LRUCache } from 'lru-cache';

/** For all accounts together. */
export const ROW_CACHE_BYTES = 40_000_000;
const ENTRY_BYTES = 100;
const WIDE_CHARACTER = /[^\0-\xff]/;

export const weightOf = (text: string): number =>
  ENTRY_BYTES + text.length * (WIDE_CHARACTER.test(text) ? 2 : 1);

const pool = (maxSize: number): LRUCache<number, string> =>
  new LRUCache({ maxSize, maxEntrySize: 1_000_000, sizeCalculation: weightOf });
const roomy = pool(ROW_CACHE_BYTES);
/** During a sync. The heap grows to several times what is live before it is collected, so little must be live. */
const tight = pool(2_000_000);
let tables = 0;

/** The JSON text of the rows of one table that were used last. */
export class RowCache {
  private readonly base = tables++ * 2 ** 32;
  private texts = tight;

  setRoomy(isRoomy: boolean): void {
    if (isRoomy === (this.texts === roomy)) return;
    this.clear();
    this.texts = isRoomy ? roomy : tight;
  }

  get(key: number): string | undefined {
    return this.texts.get(this.base + key);
  }

  /** Undefined forgets the row. */
  set(key: number, text: string | undefined): void {
    this.texts.set(this.base + key, text);
  }

  clear(): void {
    const { texts } = this;
    for (const key of [...texts.keys()]) if (key >= this.base && key < this.base + 2 ** 32) texts.delete(key);
  }
}
