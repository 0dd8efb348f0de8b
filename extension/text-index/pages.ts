import { LRUCache } from 'lru-cache';
import { ByteReader, joinBytes } from './bytes.ts';
import type { Run } from './runs.ts';
import type { Segment } from './segment.ts';
import { LostPageError, pageKey, positionsKey, type BlockTable } from './table.ts';

/** The pages that searches used last, of all indexes together. */
const recent = new LRUCache<string, Uint8Array>({
  maxSize: 12_000_000,
  sizeCalculation: (page) => page.length,
});
let readers = 0;

/** Reads the pages of one index. */
export class Pages {
  private readonly name = readers++;
  private readonly underWay = new Map<number, Promise<Uint8Array | undefined>>();

  constructor(
    private readonly table: BlockTable,
    private readonly onLoss: (segment: Segment) => void,
  ) {}

  postings(segment: Segment, numbers: number[]): Promise<Uint8Array[]> {
    return this.cached(
      segment,
      numbers.map((number) => pageKey(segment.id, number)),
    );
  }

  /** A reader at the positions of each of the runs. */
  async positions(segment: Segment, runs: Run[]): Promise<ByteReader[]> {
    const numbers = [...new Set(runs.flatMap((run) => positionPagesOf(segment, run)))];
    const keys = numbers.map((number) => positionsKey(segment.id, number));
    const pages = new Map((await this.cached(segment, keys)).map((page, i) => [numbers[i], page]));
    return runs.map((run) => {
      const pieces = positionPagesOf(segment, run).map((number) => {
        const start = number * segment.positionPageBytes;
        const page = pages.get(number) ?? new Uint8Array();
        return page.subarray(Math.max(0, run.positionsStart - start), run.positionsEnd - start);
      });
      return new ByteReader(joinBytes(pieces));
    });
  }

  vocabulary(segment: Segment): Promise<Uint8Array[]> {
    const { id, positionPages, vocabularyPages } = segment;
    const keys = Array.from({ length: vocabularyPages }, (_, i) => positionsKey(id, positionPages - 1 - i));
    return this.cached(segment, keys);
  }

  /** For a merge, which reads each page once: nothing is kept. */
  async range(segment: Segment, first: number, last: number): Promise<Uint8Array[]> {
    const pages = await this.table.getRange(first, last);
    if (pages?.length !== last - first + 1) throw this.lost(segment);
    return pages;
  }

  /** Lets go of this index's pages, which may hold words that are to be forgotten. */
  forget(): void {
    for (const key of [...recent.keys()]) if (key.startsWith(`${this.name} `)) recent.delete(key);
  }

  private async cached(segment: Segment, keys: number[]): Promise<Uint8Array[]> {
    const { underWay } = this;
    const nameOf = (key: number): string => `${this.name} ${key}`;
    const kept = keys.map((key) => recent.get(nameOf(key)) ?? underWay.get(key));
    const missing = keys.filter((_, i) => !kept[i]);
    const reading = this.table.getMany(missing).finally(() => missing.forEach((key) => underWay.delete(key)));
    missing.forEach((key, i) => {
      const keep = (all: (Uint8Array | undefined)[]): Uint8Array | undefined => {
        recent.set(nameOf(key), all[i]);
        return all[i];
      };
      underWay.set(key, reading.then(keep));
    });
    const pages = await Promise.all(keys.map(async (key, i) => kept[i] ?? underWay.get(key)));
    if (!pages.every((page) => page !== undefined)) throw this.lost(segment);
    return pages;
  }

  private lost(segment: Segment): LostPageError {
    this.onLoss(segment);
    return new LostPageError();
  }
}

function positionPagesOf({ positionPageBytes }: Segment, run: Run): number[] {
  const numbers = [];
  const last = Math.floor((run.positionsEnd - 1) / positionPageBytes);
  for (let number = Math.floor(run.positionsStart / positionPageBytes); number <= last; number++)
    numbers.push(number);
  return numbers;
}
