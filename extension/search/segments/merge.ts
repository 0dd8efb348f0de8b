import { TimeSlice } from '../../../shared/time-slice.ts';
import type { BlockTable } from '../source.ts';
import { ByteReader, joinBytes } from './bytes.ts';
import { BlockReader, PostingsWriter } from './postings.ts';
import type { SegmentWriter, WrittenSegments } from './segment-writer.ts';
import { IndexFormatError, pageKey, REMOVED, type Segment } from './segment.ts';

const BLOCKS_PER_READ = 16;

/** Reads one segment's entries in order, a few blocks at a time. */
class MergeSource {
  block = new BlockReader(new Uint8Array());
  private positions: Uint8Array = new Uint8Array();
  private loaded: Uint8Array[] = [];
  private nextBlock = 0;

  constructor(
    private readonly table: Pick<BlockTable, 'getRange'>,
    private readonly segment: Segment,
    /** Each document's ordinal in the new segment, or `REMOVED`. */
    private readonly ordinals: Int32Array,
  ) {}

  /** Moves to the first entry of the next block, if there is one. */
  async openBlock(): Promise<boolean> {
    if (this.loaded.length === 0) await this.load();
    const [entries, positions] = this.loaded.splice(0, 2);
    if (!entries || !positions) return false;
    this.block = new BlockReader(entries);
    this.positions = positions;
    return this.block.next();
  }

  copyEntry(target: PostingsWriter): void {
    const { block, ordinals } = this;
    const postings = block.postings();
    if (this.segment.removedCount === 0) {
      // Ordinals are stored as steps, so only the first changes.
      postings.next();
      target.add(ordinals[postings.ordinal] ?? 0, postings.frequency);
      target.documents.copy(block.bytes, postings.at, block.end);
      target.lastOrdinal = ordinals[block.lastOrdinal] ?? 0;
      target.positions.copy(this.positions, block.positionsStart, block.positionsEnd);
      return;
    }
    const positions = new ByteReader(this.positions, block.positionsStart);
    while (postings.next()) {
      const start = positions.at;
      positions.skipNumbers(postings.frequency);
      const ordinal = ordinals[postings.ordinal] ?? REMOVED;
      if (ordinal === REMOVED) continue;
      target.add(ordinal, postings.frequency);
      target.positions.copy(this.positions, start, positions.at);
    }
  }

  private async load(): Promise<void> {
    const { id, pageStarts } = this.segment;
    const starts = pageStarts.slice(this.nextBlock * 2, (this.nextBlock + BLOCKS_PER_READ) * 2 + 1);
    const [first = 0, ...ends] = starts;
    const end = ends.at(-1);
    if (end === undefined) return;
    this.nextBlock += BLOCKS_PER_READ;
    const pages = await this.table.getRange(pageKey(id, first), pageKey(id, end - 1));
    if (pages.length !== end - first) throw new IndexFormatError('The search index has lost a page.');
    this.loaded = ends.map((stop, i) => joinBytes(pages.slice((starts[i] ?? 0) - first, stop - first)));
  }
}

/** Writes the documents that remain in `segments` as one segment. Nothing of the others is carried over. */
export async function mergeSegments(
  table: Pick<BlockTable, 'getRange'>,
  segments: Segment[],
  writer: SegmentWriter,
): Promise<WrittenSegments> {
  const keys: number[] = [];
  const lengths: number[] = [];
  const all = segments.map((segment) => {
    const ordinals = segment.keys.map((key, ordinal) => {
      if (key === REMOVED) return REMOVED;
      lengths.push(segment.lengths[ordinal] ?? 0);
      return keys.push(key) - 1;
    });
    return new MergeSource(table, segment, ordinals);
  });
  const opened = await Promise.all(all.map((source) => source.openBlock()));
  let sources = all.filter((_, i) => opened[i]);

  const slice = new TimeSlice();
  const postings = new PostingsWriter();
  for (let written = 0; sources[0]; written++) {
    let least = sources[0].block.entry;
    for (const { block } of sources) if (block.entry < least) least = block.entry;
    for (const source of sources) {
      if (source.block.entry !== least) continue;
      source.copyEntry(postings);
      if (source.block.next() || (await source.openBlock())) continue;
      sources = sources.filter((other) => other !== source);
    }
    writer.add(least, postings);
    if (written % 64 === 0 && slice.isOver) await slice.giveWay();
  }
  return writer.finish(Int32Array.from(keys), Uint16Array.from(lengths));
}
