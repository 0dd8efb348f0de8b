/** Sizes that tune an index. An index written with one shape can be read with any other. */
export interface IndexShape {
  /** A run of postings, which is what a search can skip, has at most so many documents. */
  runLength: number;
  /** A page of postings ends once it reaches this size. */
  pageBytes: number;
  /** Chromium moves a value over 64 KB to a file of its own, which is slower to read. */
  positionPageBytes: number;
  /** How many pages of postings a search or a merge holds at once from one segment. */
  pagesAtOnce: number;
  /** A phrase is sought among so many neighbouring keys at a time, which bounds its memory. */
  phraseKeys: number;
  /** A segment is written in transactions of about this size. */
  stepBytes: number;
  /** The tail becomes a segment when it reaches either size, and when sync is idle. */
  tailTerms: number;
  tailDocuments: number;
  /** So many segments of a similar size are merged, and no merge takes more, which bounds its memory. */
  mergeFactor: number;
  /** Smaller segments count as this large. */
  floorBytes: number;
  /** The most that one merge takes in, which bounds the spare disk that it needs and the time of a purge. */
  mergeBytes: number;
}

export const DEFAULT_SHAPE: IndexShape = {
  runLength: 128,
  pageBytes: 12_000,
  positionPageBytes: 32_000,
  pagesAtOnce: 24,
  phraseKeys: 131_072,
  stepBytes: 600_000,
  tailTerms: 1_000_000,
  tailDocuments: 5000,
  mergeFactor: 12,
  floorBytes: 200_000,
  mergeBytes: 256_000_000,
};
