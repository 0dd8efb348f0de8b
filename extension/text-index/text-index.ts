import { TimeSlice } from '../../shared/time-slice.ts';
import type { IndexDocument } from './documents.ts';
import type { KeySet } from './key-set.ts';
import { Pages } from './pages.ts';
import { IndexParts, liveIn } from './parts.ts';
import { slotsOf, type Lookup, type Pattern } from './pattern.ts';
import { pagesFor, SegmentSearch } from './segment-search.ts';
import { decodeIndex, encodeRemovals, type Segment } from './segment.ts';
import { DEFAULT_SHAPE, type IndexShape } from './shape.ts';
import { FIRST_PAGE_KEY, removalsKey, type BlockTable, type BlockWrites, type IndexChange } from './table.ts';
import { Tail, type TailDocument } from './tail.ts';
import { IndexUpkeep, retirementOf } from './upkeep.ts';
import { listOfPage, Vocabulary } from './vocabulary.ts';

/** A term with more pages than this in a segment is read when its turn comes, since most may then be skipped. */
const PREFETCHED_PAGES = 8;
const PREFETCHED_TERMS = 4;

/** The side of an index that a search sees. */
export type SearchableIndex = Pick<TextIndex, 'lengths' | 'prefetch' | 'search' | 'vocabulary'>;

/**
 * An inverted index: immutable segments on the disk, and a tail of new documents in memory. A stop loses the tail,
 * so the owner asks `lacking` at each start, and adds those documents again.
 */
export class TextIndex {
  readonly upkeep: IndexUpkeep;
  /** Called when a damaged segment has been taken out, so that its documents are lacking. */
  onLoss = (): void => {};
  /** The table holds a damaged index, or one of another format, which has to go before anything is written. */
  private isForeign = false;
  private readonly parts = new IndexParts();
  private readonly pages: Pages;

  private constructor(
    private readonly table: BlockTable,
    private readonly shape: IndexShape,
  ) {
    this.pages = new Pages(table, (segment) => this.lose(segment));
    this.upkeep = new IndexUpkeep(this.parts, table, this.pages, shape);
  }

  /** It only reads. */
  static async open(table: BlockTable, shape: IndexShape = DEFAULT_SHAPE): Promise<TextIndex> {
    const index = new TextIndex(table, shape);
    const { parts } = index;
    const records = await table.getRange(0, FIRST_PAGE_KEY - 1);
    const stored = records && decodeIndex(records, (key, length) => parts.setLength(key, length));
    index.isForeign = stored === null;
    const { segments = [], unused = [] } = stored ?? {};
    parts.segments = segments;
    for (const counts of unused) parts.unused.set(counts.id, counts);
    parts.nextId = Math.max(-1, ...[...segments, ...unused].map(({ id }) => id)) + 1;
    return index;
  }

  /** By key: the terms in the document's new text. */
  get lengths(): Uint16Array {
    return this.parts.lengths;
  }

  /** No key from `count` on is in use any more. */
  forgetFrom(count: number): void {
    this.parts.lengths = this.parts.lengths.slice(0, count);
  }

  has(key: number): boolean {
    return this.parts.all.some(({ live }) => live.has(key));
  }

  /** Comes before documents are staged, and before `upkeep` is used. */
  async makeRoom(): Promise<void> {
    if (this.isForeign) {
      const writes = (): BlockWrites => ({ ...(this.isForeign && { clears: true }), deletes: [], puts: [] });
      await this.table.change(() => ({ writes: writes(), apply: () => (this.isForeign = false) }));
    }
    await this.upkeep.makeRoom();
  }

  /** Those of `expected` that the index does not have. */
  lacking(expected: KeySet): KeySet {
    return expected.copy().subtract(liveIn(this.parts.all));
  }

  /** Takes documents in, unseen. The result makes them searchable; whatever had their keys must be removed first. */
  async stage(documents: IndexDocument[]): Promise<() => void> {
    const { parts } = this;
    const { tail } = parts;
    const slice = new TimeSlice();
    const staged: TailDocument[] = [];
    for (const document of documents) {
      staged.push(await slice.run(tail.staging(document)));
      if (slice.isOver) await slice.giveWay();
    }
    return () => {
      for (const document of staged) {
        tail.publish(document);
        parts.setLength(document.key, document.length);
      }
    };
  }

  /**
   * Every segment that holds terms of the `purged` keys is marked to be rewritten, and with `purgesRemoved`,
   * every one that holds terms of any document that was removed earlier.
   */
  removal(keys: number[], purged: number[] = [], purgesRemoved = false): IndexChange {
    const { parts } = this;
    const marked = parts.all.filter(
      ({ held, live }) => purged.some((key) => held.has(key)) || (purgesRemoved && held.size > live.size),
    );
    const touched = parts.all.filter(
      (part) => marked.includes(part) || keys.some((key) => part.live.has(key)),
    );
    const left = parts.segments
      .filter((segment) => touched.includes(segment))
      .map((segment) => {
        const live = segment.live.copy();
        for (const key of keys) live.delete(key);
        return { segment, live };
      });
    const emptied = left.filter(({ live }) => live.isEmpty).map(({ segment }) => segment);
    const writes = retirementOf([...emptied, ...parts.stillDamaged]);
    for (const { segment, live } of left.filter(({ segment }) => !emptied.includes(segment))) {
      const mustPurge = marked.includes(segment) || segment.purges > 0;
      writes.puts.push([removalsKey(segment.id), encodeRemovals(segment, live, mustPurge)]);
    }
    const apply = (): void => {
      for (const { live } of touched) for (const key of keys) live.delete(key);
      for (const part of marked) part.purges++;
      parts.retire(emptied);
    };
    return { writes, apply };
  }

  clearing(): IndexChange {
    const { parts } = this;
    const apply = (): void => {
      parts.retire(parts.all);
      parts.unused.clear();
      parts.tail = new Tail();
      parts.lengths = new Uint16Array();
      this.pages.forget();
      this.isForeign = false;
    };
    return { writes: { clears: true, deletes: [], puts: [] }, apply };
  }

  /** Starts to read the pages of a pattern that has few. Returns how many it has, as a measure of its cost. */
  prefetch(pattern: Pattern): number {
    let cost = 0;
    for (const segment of this.parts.segments) {
      for (const slot of slotsOf(pattern).slice(0, PREFETCHED_TERMS)) {
        const numbers = pagesFor(segment, slot, segment.live);
        cost += numbers.length;
        // A failure is met again by the search itself.
        if (numbers.length <= PREFETCHED_PAGES) this.pages.postings(segment, numbers).catch(() => undefined);
      }
    }
    return cost;
  }

  /**
   * Commits may go on meanwhile: the result is right for every key that they do not touch. It throws `LostPageError`
   * if a segment is damaged or has been merged away, and can then be tried again.
   */
  async search(lookup: Lookup): Promise<void> {
    const { segments, sealed, tail } = this.parts;
    for (const part of [...sealed, tail]) part.search(lookup);
    await Promise.all(segments.map((each) => new SegmentSearch(each, this.pages, this.shape, lookup).run()));
  }

  /** It fails as `search` does. */
  async vocabulary(): Promise<Vocabulary> {
    const { segments, sealed, tail } = this.parts;
    const lists = [...sealed, tail].map((part) => part.words());
    const pages = await Promise.all(segments.map((segment) => this.pages.vocabulary(segment)));
    return new Vocabulary([...lists, ...pages.flat().map(listOfPage)]);
  }

  private lose(segment: Segment): void {
    if (!this.parts.segments.includes(segment)) return;
    this.parts.retire([segment]);
    this.parts.damaged.add(segment.id);
    this.onLoss();
  }
}
