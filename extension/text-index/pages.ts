import { LRUCache } from 'lru-cache';
import { ByteReader, joinBytes } from './bytes.ts';
import type { Run } from './runs.ts';
import type { Segment } from './segment.ts';
import { LostPageError, pageKey, positionsKey, type BlockTable } from './table.ts';

/** The pages that searches used last, of all indexes together. */
const recent = new LRUCache<string, Uint8Array>({
  maxSize: 6_000_000,
  sizeCalculation: (page) => page.length,
});
let readers = 0;

/** Reads the pages of one index. */
export class Pages {
  private readonly name = readers++;
  private readonly underWay = new Map<number, Promise<Uint8Array | undefined>>();
  /** The pages that are asked for in one turn go in one request. */
  private request: { keys: number[]; pages: Promise<(Uint8Array | undefined)[]> } | null = null;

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

  /** For a merge, which reads each page once: nothing is kept. */
  async range(segment: Segment, first: number, last: number): Promise<Uint8Array[]> {
    const pages = await this.table.getRange(first, last);
    if (pages.length !== last - first + 1) throw this.lost(segment);
    return pages;
  }

  /** Lets go of this index's pages, which may hold words that are to be forgotten. */
  forget(): void {
    for (const key of [...recent.keys()]) if (key.startsWith(`${this.name} `)) recent.delete(key);
  }

  private async cached(segment: Segment, keys: number[]): Promise<Uint8Array[]> {
    const pages = await Promise.all(keys.map((key) => this.page(key)));
    if (!pages.every((page) => page !== undefined)) throw this.lost(segment);
    return pages;
  }

  private page(key: number): Promise<Uint8Array | undefined> {
    const name = `${this.name} ${key}`;
    const kept = recent.get(name);
    if (kept) return Promise.resolve(kept);
    let page = this.underWay.get(key);
    if (page) return page;
    const { keys, pages } = (this.request ??= this.startRequest());
    const place = keys.push(key) - 1;
    page = pages.then((all) => {
      recent.set(name, all[place]);
      return all[place];
    });
    this.underWay.set(key, page);
    return page;
  }

  private startRequest(): NonNullable<Pages['request']> {
    const keys: number[] = [];
    const pages = Promise.resolve().then(async () => {
      this.request = null;
      try {
        return await this.table.getMany(keys);
      } finally {
        for (const key of keys) this.underWay.delete(key);
      }
    });
    return { keys, pages };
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
