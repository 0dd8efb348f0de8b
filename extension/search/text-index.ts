import type { IndexDocument } from './documents.ts';
import { buildSegment } from './segments/build.ts';
import { matchSegment, type Pattern } from './segments/match.ts';
import { chooseMerge, type MergeOptions } from './segments/merge-policy.ts';
import { mergeSegments } from './segments/merge.ts';
import { PageCache } from './segments/pages.ts';
import { SegmentWriter, type WrittenSegments } from './segments/segment-writer.ts';
import {
  decodeSegments,
  encodeRemovals,
  FIRST_PAGE_KEY,
  keyRanges,
  REMOVED,
  removalsKey,
  type Segment,
} from './segments/segment.ts';
import { DEFAULT_SHAPE, type IndexShape } from './segments/shape.ts';
import type { BlockTable, IndexChange } from './source.ts';

export { IndexFormatError } from './segments/segment.ts';

/** Terms times segments that one search reads at once, which bounds the memory of a long phrase. */
const LOOKUPS_AT_ONCE = 128;

/**
 * An inverted index in immutable segments. It never writes: it works out changes, which its owner commits and
 * then applies, one at a time. A change that is dropped leaves no trace.
 */
export class TextIndex {
  private readonly pages: PageCache;
  private nextId: number;

  private constructor(
    table: BlockTable,
    private readonly shape: IndexShape,
    private segments: readonly Segment[],
  ) {
    this.pages = new PageCache(table, shape.cacheBytes);
    this.nextId = (segments.at(-1)?.id ?? -1) + 1;
  }

  /** Throws `IndexFormatError` for a table that another version wrote. */
  static async open(table: BlockTable, shape: IndexShape = DEFAULT_SHAPE): Promise<TextIndex> {
    return new TextIndex(table, shape, decodeSegments(await table.getRange(0, FIRST_PAGE_KEY - 1)));
  }

  /** For a table that holds no segment. */
  static empty(table: BlockTable): TextIndex {
    return new TextIndex(table, DEFAULT_SHAPE, []);
  }

  /** Removes, then adds. A document replaces any earlier one with its key. */
  async prepare(documents: IndexDocument[], removedKeys: number[]): Promise<IndexChange> {
    const latest = new Map(documents.map((document) => [document.key, document]));
    const thinned = withoutKeys(this.segments, [...latest.keys(), ...removedKeys]);
    const emptied = thinned.filter(({ keys, removedCount }) => removedCount === keys.length);
    const remaining = thinned.filter((segment) => !emptied.includes(segment));
    const built =
      latest.size > 0
        ? await buildSegment([...latest.values()], this.newWriter())
        : { segments: [], puts: [] };
    return this.change(emptied, {
      segments: [...remaining, ...built.segments],
      puts: [
        ...remaining.map((segment): [number, Uint8Array] => [
          removalsKey(segment.id),
          encodeRemovals(segment),
        ]),
        ...built.puts,
      ],
    });
  }

  /** The next merge that is due, or null. */
  async planMerge(options: MergeOptions = {}): Promise<IndexChange | null> {
    const chosen = chooseMerge(this.segments, options, this.shape);
    if (chosen.length === 0) return null;
    return this.change(chosen, await mergeSegments(this.pages, chosen, this.newWriter()));
  }

  /** Adds a number above 0 to `impacts[key]` for each document that holds the pattern: the better, the higher. */
  async match(pattern: Pattern, impacts: Uint32Array): Promise<void> {
    const { segments } = this;
    const step = Math.ceil(LOOKUPS_AT_ONCE / pattern.terms.length);
    for (let first = 0; first < segments.length; first += step) {
      const group = segments.slice(first, first + step);
      await Promise.all(group.map((segment) => matchSegment(this.pages, segment, pattern, impacts)));
    }
  }

  private newWriter(): SegmentWriter {
    return new SegmentWriter(this.nextId, this.shape);
  }

  private change(dropped: Segment[], { segments, puts }: WrittenSegments): IndexChange {
    return {
      writes: { deletes: dropped.flatMap(keyRanges), puts },
      apply: () => {
        const replaced = new Set([...dropped, ...segments].map(({ id }) => id));
        this.segments = [...this.segments.filter(({ id }) => !replaced.has(id)), ...segments];
        this.nextId = Math.max(this.nextId, ...segments.map(({ id }) => id + 1));
        for (const segment of dropped) this.pages.forget(segment);
        this.pages.remember(puts);
      },
    };
  }
}

/** Copies of the segments that hold any of the keys, with those documents marked as removed. */
function withoutKeys(segments: readonly Segment[], gone: number[]): Segment[] {
  const goneKeys = new Set(gone);
  const least = gone.reduce((a, b) => Math.min(a, b), Infinity);
  const greatest = gone.reduce((a, b) => Math.max(a, b), -1);
  return segments.flatMap((segment) => {
    let { keys, removedCount } = segment;
    for (let ordinal = 0; ordinal < keys.length; ordinal++) {
      const key = keys[ordinal] ?? REMOVED;
      if (key < least || key > greatest || !goneKeys.has(key)) continue;
      if (keys === segment.keys) keys = keys.slice();
      keys[ordinal] = REMOVED;
      removedCount++;
    }
    return keys === segment.keys ? [] : [{ ...segment, keys, removedCount }];
  });
}
