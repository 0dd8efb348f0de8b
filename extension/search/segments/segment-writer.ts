import { ByteWriter } from './bytes.ts';
import type { PostingsWriter } from './postings.ts';
import { decodeSegments, directoryKey, encodeDirectory, pageKey, type Segment } from './segment.ts';
import type { IndexShape } from './shape.ts';

export interface WrittenSegments {
  segments: Segment[];
  puts: [number, Uint8Array][];
}

/** Lays entries, given in order, out in blocks and pages. */
export class SegmentWriter {
  private readonly puts: [number, Uint8Array][] = [];
  private readonly firstEntries: string[] = [];
  private readonly pageStarts = [0];
  private bytes = 0;
  private entries = '';
  private readonly documents = new ByteWriter();
  private readonly positions = new ByteWriter();
  private readonly block = new ByteWriter();

  constructor(
    private readonly id: number,
    private readonly shape: IndexShape,
  ) {}

  /** Takes what `postings` holds, and clears it. */
  add(entry: string, postings: PostingsWriter): void {
    if (postings.documents.length === 0) return;
    const { blockBytes } = this.shape;
    if (
      this.entries.length + this.documents.length + postings.documents.length > blockBytes ||
      this.positions.length + postings.positions.length > blockBytes * 3
    ) {
      this.endBlock();
    }
    if (this.entries === '') this.firstEntries.push(entry);
    this.entries += `${entry} `;
    this.documents.number(postings.lastOrdinal);
    this.documents.number(postings.positions.length);
    this.documents.number(postings.documents.length);
    this.documents.append(postings.documents);
    this.positions.append(postings.positions);
    postings.clear();
  }

  finish(keys: Int32Array, lengths: Uint16Array): WrittenSegments {
    this.endBlock();
    const { id, bytes, firstEntries, pageStarts } = this;
    const directory = encodeDirectory({
      id,
      bytes,
      keys,
      removedCount: 0,
      lengths,
      firstEntries,
      pageStarts,
    });
    // Read back, because a slice of a string keeps the whole of it, such as a body, in memory.
    return { segments: decodeSegments([directory]), puts: [...this.puts, [directoryKey(id), directory]] };
  }

  private endBlock(): void {
    if (this.entries === '') return;
    this.block.text(this.entries);
    this.block.append(this.documents);
    this.entries = '';
    this.documents.length = 0;
    this.writePages(this.block);
    this.writePages(this.positions);
  }

  private writePages(source: ByteWriter): void {
    for (let at = 0; at < source.length; at += this.shape.pageBytes) {
      const page = source.bytes.slice(at, Math.min(at + this.shape.pageBytes, source.length));
      this.puts.push([pageKey(this.id, this.puts.length), page]);
    }
    this.pageStarts.push(this.puts.length);
    this.bytes += source.length;
    source.length = 0;
  }
}
