import pLimit from 'p-limit';
import { chooseMerge, type MergeAim } from './merge-policy.ts';
import { mergeSegments } from './merge.ts';
import type { Pages } from './pages.ts';
import { liveIn, type IndexParts } from './parts.ts';
import { SegmentWriter } from './segment-writer.ts';
import {
  encodeDirectory,
  encodeRemovals,
  encodeUnused,
  type IndexPart,
  type PageCounts,
  type Segment,
} from './segment.ts';
import type { IndexShape } from './shape.ts';
import {
  directoryKey,
  LostPageError,
  pageKey,
  positionsKey,
  removalsKey,
  type BlockTable,
  type BlockWrites,
} from './table.ts';
import { Tail } from './tail.ts';

const PAGES_DELETED_AT_ONCE = 64;

/** What is being rewritten has left the index meanwhile, so the work is dropped. */
class Outdated extends Error {}

/** The writes that mark segments as unused. */
export const retirementOf = (segments: readonly PageCounts[]): BlockWrites => ({
  deletes: segments.map(({ id }) => removalsKey(id)),
  puts: segments.map((segment) => [directoryKey(segment.id), encodeUnused(segment)]),
});

/**
 * Turns tails into segments, merges segments, and deletes unused pages. Each takes many small transactions, with
 * commits and searches going on between them, and a new segment counts only from the last one.
 */
export class IndexUpkeep {
  private readonly flushes = pLimit(1);
  private readonly merges = pLimit(1);

  constructor(
    private readonly parts: IndexParts,
    private readonly table: BlockTable,
    private readonly pages: Pages,
    private readonly shape: IndexShape,
  ) {}

  get isTailFull(): boolean {
    const { tokenCount, documentCount } = this.parts.tail;
    return tokenCount >= this.shape.tailTerms || documentCount >= this.shape.tailDocuments;
  }

  /**
   * Starts to write a full tail. It waits only for the tail before that one, so at most two are in memory, and
   * a failure is met again by the next call.
   */
  async makeRoom(): Promise<void> {
    if (!this.isTailFull) return;
    await this.writeSealed();
    await this.seal(() => this.isTailFull);
    this.writeSealed().catch(() => undefined);
  }

  /** Does all that is due for the aim, which is asked anew before each merge. */
  tidy(aim: () => MergeAim): Promise<void> {
    const { parts, shape } = this;
    return this.merges(async () => {
      const wantsFlush = (): boolean => aim() === 'idle' && parts.tail.documentCount > 0;
      if (wantsFlush()) await this.seal(wantsFlush);
      if (aim() !== 'busy') await this.writeSealed();
      for (;;) {
        await this.deleteUnused();
        const chosen = chooseMerge(parts.segments, aim(), shape);
        if (chosen.length === 0) return;
        await this.rewrite(chosen, (writer) => mergeSegments(chosen, this.pages, shape, writer));
      }
    });
  }

  private seal(isDue: () => boolean): Promise<void> {
    const { parts } = this;
    const apply = (): void => {
      if (!isDue()) return;
      parts.sealed = [...parts.sealed, parts.tail];
      parts.tail = new Tail();
    };
    return this.table.change(() => ({ writes: { deletes: [], puts: [] }, apply }));
  }

  private writeSealed(): Promise<void> {
    return this.flushes(async () => {
      for (const tail of this.parts.sealed) {
        await this.rewrite([tail], (writer) => tail.writeTo(writer));
        if (!this.parts.sealed.includes(tail)) tail.release();
      }
    });
  }

  /** Replaces the sources by one segment, which `fill` writes. */
  private async rewrite(sources: IndexPart[], fill: (writer: SegmentWriter) => Promise<void>): Promise<void> {
    const { parts, table } = this;
    const id = parts.nextId++;
    const purges = (): number => sources.reduce((sum, source) => sum + source.purges, 0);
    const purgesBefore = purges();
    let written: PageCounts = { id, pages: 0, positionPages: 0 };
    const writer = new SegmentWriter(id, liveIn(sources), this.shape, (puts, counts) =>
      table.change(() => {
        this.requirePresent(sources);
        // Until it is published, the next start would take its pages for unused.
        puts.push([directoryKey(id), encodeUnused(counts)]);
        return { writes: { deletes: [], puts }, apply: () => (written = counts) };
      }),
    );
    try {
      await fill(writer);
      await this.publish(await writer.finish(), sources, () => purges() > purgesBefore);
    } catch (error) {
      parts.unused.set(id, written);
      if (error instanceof Outdated || error instanceof LostPageError) return;
      // On a full disk, the room is needed.
      await this.deleteUnused().catch(() => undefined);
      throw error;
    }
  }

  private publish(segment: Segment, sources: IndexPart[], mustPurge: () => boolean): Promise<void> {
    const { parts } = this;
    return this.table.change(() => {
      this.requirePresent(sources);
      segment.live.intersect(liveIn(sources));
      segment.purges = Number(mustPurge());
      const { id, live, purges } = segment;
      const writes = retirementOf([
        ...parts.segments.filter((each) => sources.includes(each)),
        ...parts.stillDamaged,
      ]);
      if (!live.isEmpty) {
        writes.puts.push([directoryKey(id), encodeDirectory(segment, parts.lengths)]);
        writes.puts.push([removalsKey(id), encodeRemovals(segment, live, purges > 0)]);
      }
      const apply = (): void => {
        parts.segments = [...parts.segments, segment];
        parts.retire(live.isEmpty ? [...sources, segment] : sources);
      };
      return { writes, apply };
    });
  }

  private requirePresent(sources: IndexPart[]): void {
    const { all } = this.parts;
    if (!sources.every((source) => all.includes(source))) throw new Outdated();
  }

  private async deleteUnused(): Promise<void> {
    const { parts, table } = this;
    const change = (writes: BlockWrites): Promise<void> => table.change(() => ({ writes, apply() {} }));
    for (const counts of parts.unused.values()) {
      const { id } = counts;
      const keys = [
        ...Array.from({ length: counts.pages }, (_, page) => pageKey(id, page)),
        ...Array.from({ length: counts.positionPages }, (_, page) => positionsKey(id, page)),
      ];
      for (let at = 0; at < keys.length; at += PAGES_DELETED_AT_ONCE)
        await change({ deletes: keys.slice(at, at + PAGES_DELETED_AT_ONCE), puts: [] });
      await change({ deletes: [directoryKey(id), removalsKey(id)], puts: [] });
      parts.unused.delete(id);
      this.pages.forget();
    }
  }
}
