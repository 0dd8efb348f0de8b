/** Sizes that tune an index. An index written with one shape can be read with any other. */
export interface IndexShape {
  /** A block ends once its entries reach this size, or its positions three times as much. */
  blockBytes: number;
  /** A longer block is stored as several pages: Chromium moves a value over 64 KB to a file of its own. */
  pageBytes: number;
  /** So many segments of a similar size are merged. */
  mergeFactor: number;
  /** Smaller segments count as this large. */
  floorBytes: number;
  /** The most that one merge takes in, which bounds its memory and the length of its commit. */
  mergeBytes: number;
  cacheBytes: number;
}

export const DEFAULT_SHAPE: IndexShape = {
  blockBytes: 16_000,
  pageBytes: 60_000,
  mergeFactor: 12,
  floorBytes: 64_000,
  mergeBytes: 16_000_000,
  cacheBytes: 8_000_000,
};
