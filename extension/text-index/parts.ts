import { KeySet } from './key-set.ts';
import type { IndexPart, PageCounts, Segment } from './segment.ts';
import { Tail } from './tail.ts';

const MAX_LENGTH = 0xffff;

/** What an index consists of at this moment. Each live document is in exactly one of its parts. */
export class IndexParts {
  segments: Segment[] = [];
  /** Full tails that are being written as segments. */
  sealed: Tail[] = [];
  tail = new Tail();
  /** Pages that wait to be deleted, by their segment's id. */
  readonly unused = new Map<number, PageCounts>();
  /** The ids of those that were found damaged, which the disk may still list as whole. */
  readonly damaged = new Set<number>();
  /** By key: the terms in the document's new text. */
  lengths = new Uint16Array();
  nextId = 0;

  get all(): IndexPart[] {
    return [...this.segments, ...this.sealed, this.tail];
  }

  /** Each change that is written retires these too, or after a stop they would answer for mail that has changed. */
  get stillDamaged(): PageCounts[] {
    return [...this.damaged].flatMap((id) => this.unused.get(id) ?? []);
  }

  setLength(key: number, length: number): void {
    if (key >= this.lengths.length) {
      if (length === 0) return;
      const larger = new Uint16Array(key + 4096 + (key >>> 2));
      larger.set(this.lengths);
      this.lengths = larger;
    }
    this.lengths[key] = Math.min(length, MAX_LENGTH);
  }

  /** Takes parts out. The pages of those that are segments become unused. */
  retire(parts: readonly IndexPart[]): void {
    for (const segment of this.segments) {
      const { id, pages, positionPages } = segment;
      if (parts.includes(segment)) this.unused.set(id, { id, pages, positionPages });
    }
    this.segments = this.segments.filter((segment) => !parts.includes(segment));
    this.sealed = this.sealed.filter((tail) => !parts.includes(tail));
  }
}

export const liveIn = (parts: readonly IndexPart[]): KeySet =>
  parts.reduce((all, { live }) => all.unite(live), new KeySet());
