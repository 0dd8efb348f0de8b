import { free } from '../../shared/free.ts';
import { ByteReader, joinBytes } from './bytes.ts';
import type { KeySet } from './key-set.ts';
import type { Pages } from './pages.ts';
import { PageReader, positionsOf, PostingsReader } from './runs.ts';
import type { SegmentWriter } from './segment-writer.ts';
import type { Segment } from './segment.ts';
import type { IndexShape } from './shape.ts';
import { pageKey, positionsKey } from './table.ts';

/** Steps through the live postings of one segment, in the order of entry and key, a few pages at a time. */
class MergeCursor {
  /** Empty at the end of the segment. */
  entry = '';
  postings = new PostingsReader({ page: new Uint8Array(), start: 0, end: 0, firstKey: 0 });
  /** At the first position of the present document. */
  readonly positions = new ByteReader(new Uint8Array());
  /** The loaded pages that are yet to be read to their end, the present one last. */
  private readers: PageReader[] = [];
  private nextPage = 0;
  private inUse: Uint8Array[] = [];

  constructor(
    private readonly segment: Segment,
    private readonly live: KeySet,
    private readonly pages: Pages,
    private readonly shape: IndexShape,
  ) {}

  /** Moves on, once the present document's positions have been read. False means that `load` has to. */
  next(): boolean {
    for (;;) {
      const { postings } = this;
      while (postings.next()) {
        if (this.live.has(postings.key)) return true;
        this.positions.skipNumbers(postings.frequency);
      }
      const run = this.readers.at(-1)?.next();
      if (!run && this.readers.pop()) continue;
      if (!run) return false;
      if (run.entry !== this.entry) this.entry = run.entry;
      this.postings = new PostingsReader(run);
    }
  }

  async load(): Promise<void> {
    const { segment, pages } = this;
    const { id, positionPageBytes } = segment;
    while (this.nextPage < segment.pages) {
      free(this.inUse);
      const first = this.nextPage;
      this.nextPage = Math.min(first + this.shape.pagesAtOnce, segment.pages);
      const loaded = await pages.range(segment, pageKey(id, first), pageKey(id, this.nextPage - 1));
      const [start, end] = positionsOf(loaded);
      this.readers = loaded.map((page) => new PageReader(page)).reverse();
      const keyAt = (offset: number): number => positionsKey(id, Math.floor(offset / positionPageBytes));
      const pieces = await pages.range(segment, keyAt(start), keyAt(end - 1));
      this.positions.bytes = joinBytes(pieces);
      this.inUse = [...loaded, ...pieces, this.positions.bytes];
      this.positions.at = start % positionPageBytes;
      if (this.next()) return;
    }
    this.entry = '';
  }
}

/** Gives the writer the postings of the documents that are live in the segments at this moment. */
export async function mergeSegments(
  segments: Segment[],
  pages: Pages,
  shape: IndexShape,
  writer: SegmentWriter,
): Promise<void> {
  const cursors = segments.map((segment) => new MergeCursor(segment, segment.live.copy(), pages, shape));
  for (const cursor of cursors) await cursor.load();
  for (let group = withLeastEntry(cursors); group.length > 0; group = withLeastEntry(cursors)) {
    writer.startEntry(group[0]?.entry ?? '');
    while (group.length > 0) {
      if (group.length > 1) group.sort((a, b) => a.postings.key - b.postings.key);
      const [cursor, rival] = group;
      if (!cursor) break;
      const { entry } = cursor;
      if (!copyBelow(rival?.postings.key ?? Infinity, cursor, writer)) await cursor.load();
      if (cursor.entry !== entry) group.shift();
      if (writer.wantsStep()) await writer.step();
    }
  }
}

function withLeastEntry(cursors: MergeCursor[]): MergeCursor[] {
  let group: MergeCursor[] = [];
  let least = '';
  for (const cursor of cursors) {
    const { entry } = cursor;
    if (entry === '') continue;
    if (entry === least) group.push(cursor);
    else if (least === '' || entry < least) {
      least = entry;
      group = [cursor];
    }
  }
  return group;
}

/** Copies one document or more of the cursor's present entry. False means that the cursor has to load. */
function copyBelow(limit: number, cursor: MergeCursor, writer: SegmentWriter): boolean {
  const { entry, positions } = cursor;
  do {
    const { key, frequency } = cursor.postings;
    const start = positions.at;
    positions.skipNumbers(frequency);
    writer.positions.copy(positions.bytes, start, positions.at);
    writer.add(key, frequency);
    if (!cursor.next()) return false;
  } while (cursor.postings.key < limit && cursor.entry === entry);
  return true;
}
