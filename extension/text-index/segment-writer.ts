import { free } from '../../shared/free.ts';
import { TimeSlice } from '../../shared/time-slice.ts';
import { ByteWriter } from './bytes.ts';
import type { KeySet } from './key-set.ts';
import type { PageCounts, Segment } from './segment.ts';
import type { IndexShape } from './shape.ts';
import { pageKey, positionsKey, type BlockWrites } from './table.ts';
import { VocabularyWriter } from './vocabulary.ts';

type SavePages = (puts: BlockWrites['puts'], counts: PageCounts) => Promise<void>;

/** Lays postings, given in the order of entry and key, out in runs and pages, and saves them in steps. */
export class SegmentWriter {
  /** A document's positions are written here, as steps, before `add` is called for it. */
  readonly positions = new ByteWriter();
  private readonly slice = new TimeSlice();
  private readonly baseKey: number;
  private readonly vocabulary: VocabularyWriter;
  private readonly firstEntries: string[] = [];
  private readonly firstKeys: number[] = [];
  private puts: BlockWrites['puts'] = [];
  private unsavedBytes = 0;
  private bytes = 0;
  private checkedBytes = 0;
  private pages = 0;
  private positionPages = 0;
  /** The page that is being filled. */
  private entries = '';
  private pagePositionsStart = 0;
  private readonly runs = new ByteWriter();
  /** The run that is being filled. */
  private entry = '';
  private count = 0;
  private firstKey = 0;
  private lastKey = 0;
  private runPositionsStart = 0;
  private readonly postings = new ByteWriter();

  constructor(
    private readonly id: number,
    /** The documents that the segment will hold. */
    readonly keys: KeySet,
    private readonly shape: IndexShape,
    private readonly save: SavePages,
  ) {
    this.baseKey = Math.max(0, keys.next(0));
    // A letter can take three bytes.
    this.vocabulary = new VocabularyWriter(shape.positionPageBytes * 0.6);
  }

  /** Whether the caller should `await step()` before it adds more. */
  wantsStep(): boolean {
    // The clock is read once for each page.
    if (this.checkedBytes === this.bytes) return false;
    this.checkedBytes = this.bytes;
    return this.unsavedBytes >= this.shape.stepBytes || this.slice.isOver;
  }

  startEntry(entry: string): void {
    this.endRun();
    this.entry = entry;
    this.vocabulary.add(entry.slice(0, -1));
  }

  add(key: number, frequency: number): void {
    if (this.count === 0) this.firstKey = this.lastKey = key;
    this.postings.number((key - this.lastKey) * 2 + (frequency === 1 ? 1 : 0));
    if (frequency !== 1) this.postings.number(frequency);
    this.lastKey = key;
    if (++this.count === this.shape.runLength) this.endRun();
  }

  async step(): Promise<void> {
    if (this.unsavedBytes >= this.shape.stepBytes) await this.savePages();
    await this.slice.giveWay();
  }

  async finish(): Promise<Segment> {
    this.endRun();
    this.endPage();
    if (this.positions.length > 0)
      this.put(positionsKey(this.id, this.positionPages++), this.positions.take());
    const vocabulary = this.vocabulary.finish();
    for (const page of vocabulary) {
      this.put(positionsKey(this.id, this.positionPages++), page);
      if (this.wantsStep()) await this.step();
    }
    await this.savePages();
    return {
      ...this.counts(),
      bytes: this.bytes,
      positionPageBytes: this.shape.positionPageBytes,
      vocabularyPages: vocabulary.length,
      firstEntries: this.firstEntries,
      firstKeys: Uint32Array.from(this.firstKeys),
      held: this.keys,
      live: this.keys.copy(),
      purges: 0,
    };
  }

  private endRun(): void {
    if (this.count === 0) return;
    const { runs, postings, positions, shape } = this;
    if (this.entries === '') {
      // A merge's entries are slices of pages, which would stay in memory with them. A clone does not keep them.
      this.firstEntries.push(structuredClone(this.entry));
      this.firstKeys.push(this.firstKey);
      this.pagePositionsStart = this.runPositionsStart;
    }
    const positionsEnd = this.positionPages * shape.positionPageBytes + positions.length;
    this.entries += `${this.entry} `;
    runs.number(this.firstKey - this.baseKey);
    runs.number(this.lastKey - this.firstKey);
    runs.number(positionsEnd - this.runPositionsStart);
    runs.number(postings.length);
    runs.append(postings);
    this.runPositionsStart = positionsEnd;
    this.count = postings.length = 0;
    if (this.entries.length + runs.length >= shape.pageBytes) this.endPage();
    if (positions.length >= shape.positionPageBytes) this.endPositionPages();
  }

  private endPage(): void {
    if (this.entries === '') return;
    const page = new ByteWriter();
    page.text(this.entries);
    page.number(this.baseKey);
    page.number(this.pagePositionsStart);
    page.append(this.runs);
    this.entries = '';
    this.runs.length = 0;
    this.put(pageKey(this.id, this.pages++), page.take());
  }

  private endPositionPages(): void {
    const { positions } = this;
    const size = this.shape.positionPageBytes;
    let at = 0;
    for (; at + size <= positions.length; at += size)
      this.put(positionsKey(this.id, this.positionPages++), positions.bytes.slice(at, at + size));
    positions.bytes.copyWithin(0, at, positions.length);
    positions.length -= at;
  }

  private put(key: number, page: Uint8Array): void {
    this.puts.push([key, page]);
    this.unsavedBytes += page.length;
    this.bytes += page.length;
  }

  private counts(): PageCounts {
    return { id: this.id, pages: this.pages, positionPages: this.positionPages };
  }

  private async savePages(): Promise<void> {
    const { puts } = this;
    this.puts = [];
    this.unsavedBytes = 0;
    await this.save(puts, this.counts());
    free(puts.map(([, page]) => page));
  }
}
