/** What an index needs from the store, and where its records lie. docs/index-format.md describes them. */

export interface BlockWrites {
  /** Empties the table. That, or the deletions, come before the puts. */
  clears?: true;
  deletes: number[];
  puts: [number, Uint8Array][];
}

/** A change to an index that has been worked out but not made. */
export interface IndexChange {
  writes: BlockWrites;
  /** Called once the writes have committed, and never if they fail. */
  apply(): void;
}

/** The table that holds one index: blocks of bytes under integer keys. */
export interface BlockTable {
  /** A damaged block is undefined, as a missing one is. */
  getMany(keys: number[]): Promise<(Uint8Array | undefined)[]>;
  /** Inclusive, in key order. Null if any is damaged. */
  getRange(first: number, last: number): Promise<Uint8Array[] | null>;
  /** Works out, commits and applies one change, while nothing else changes the index. */
  change(prepare: () => IndexChange): Promise<void>;
}

/** A page that a segment should have is not in the table. */
export class LostPageError extends Error {
  override name = 'LostPageError';

  constructor() {
    super('The search index has lost a page.');
  }
}

/** Directories and lists of removals lie below this key, so that one read opens the index. */
export const FIRST_PAGE_KEY = 2 ** 32;
const PAGES_OF_A_KIND = 2 ** 21;

export const directoryKey = (id: number): number => id * 2;
export const removalsKey = (id: number): number => id * 2 + 1;
export const pageKey = (id: number, page: number): number => FIRST_PAGE_KEY + id * 2 * PAGES_OF_A_KIND + page;
export const positionsKey = (id: number, page: number): number => pageKey(id, PAGES_OF_A_KIND + page);
