import type { BlockTable } from '../source.ts';
import { joinBytes } from './bytes.ts';
import { FIRST_PAGE_KEY, IndexFormatError, pageKey, type Segment } from './segment.ts';

interface Batch {
  /** Each key's place in `pages`. */
  places: Map<number, number>;
  pages: Promise<(Uint8Array | undefined)[]>;
}

/** Reads blocks for searches. Pages asked for together go in one request, and the last used are kept. */
export class PageCache {
  /** The least recently used first. */
  private readonly kept = new Map<number, Uint8Array>();
  private keptBytes = 0;
  private batch: Batch | null = null;

  constructor(
    private readonly table: BlockTable,
    private readonly maxBytes: number,
  ) {}

  entries(segment: Segment, block: number): Promise<Uint8Array> {
    return this.read(segment, block * 2);
  }

  positions(segment: Segment, block: number): Promise<Uint8Array> {
    return this.read(segment, block * 2 + 1);
  }

  /** For the pages of a small new segment, which searches and the next merge are about to read. */
  remember(puts: [number, Uint8Array][]): void {
    const pages = puts.filter(([key]) => key >= FIRST_PAGE_KEY);
    if (pages.reduce((bytes, [, page]) => bytes + page.length, 0) > this.maxBytes / 8) return;
    for (const [key, page] of pages) this.keep(key, page);
  }

  /** For a merge, which reads each page once: nothing is kept. */
  async getRange(first: number, last: number): Promise<Uint8Array[]> {
    const pages = Array.from({ length: last - first + 1 }, (_, i) => this.kept.get(first + i));
    return pages.every((page) => page !== undefined) ? pages : this.table.getRange(first, last);
  }

  forget({ id }: Segment): void {
    for (const key of this.kept.keys()) if (key >= pageKey(id, 0) && key < pageKey(id + 1, 0)) this.drop(key);
  }

  private async read({ id, pageStarts }: Segment, part: number): Promise<Uint8Array> {
    const [first = 0, end = 0] = pageStarts.slice(part, part + 2);
    const pages = Array.from({ length: end - first }, (_, i) => this.page(pageKey(id, first + i)));
    return joinBytes(await Promise.all(pages));
  }

  private async page(key: number): Promise<Uint8Array> {
    const page = this.kept.get(key) ?? (await this.fetch(key));
    this.keep(key, page);
    return page;
  }

  private keep(key: number, page: Uint8Array): void {
    this.drop(key);
    this.kept.set(key, page);
    this.keptBytes += page.length;
    for (const oldest of this.kept.keys()) {
      if (this.keptBytes <= this.maxBytes) break;
      this.drop(oldest);
    }
  }

  private async fetch(key: number): Promise<Uint8Array> {
    const { places, pages } = (this.batch ??= this.startBatch());
    const place = places.get(key) ?? places.size;
    places.set(key, place);
    const page = (await pages)[place];
    if (!page) throw new IndexFormatError('The search index has lost a page.');
    return page;
  }

  private startBatch(): Batch {
    const places = new Map<number, number>();
    const pages = Promise.resolve().then(() => {
      this.batch = null;
      return this.table.getMany([...places.keys()]);
    });
    return { places, pages };
  }

  private drop(key: number): void {
    this.keptBytes -= this.kept.get(key)?.length ?? 0;
    this.kept.delete(key);
  }
}
