import { ByteReader } from './bytes.ts';

/** An entry is a term and then its field's number as one character, so that a term's fields lie together. */
export const entryOf = (term: string, field: number): string => term + String.fromCharCode(field);
export const fieldOf = (entry: string): number => entry.charCodeAt(entry.length - 1);

/** Up to 128 documents of one entry. Its keys and lengths come first, so that it can be skipped unread. */
export interface Run {
  entry: string;
  firstKey: number;
  lastKey: number;
  /** The page, and where the run's postings lie in it. */
  page: Uint8Array;
  start: number;
  end: number;
  /** Where its positions lie among the segment's. */
  positionsStart: number;
  positionsEnd: number;
}

const SPACE = 0x20;

/** Steps through the runs of one page. */
export class PageReader {
  private readonly reader: ByteReader;
  private readonly entries: string;
  private readonly baseKey: number;
  private entryAt = 0;
  private positionsAt: number;

  constructor(page: Uint8Array) {
    this.reader = new ByteReader(page);
    this.entries = this.reader.text();
    this.baseKey = this.reader.number();
    this.positionsAt = this.reader.number();
  }

  next(): Run | null {
    const { reader, entries, entryAt, positionsAt: positionsStart } = this;
    const space = entries.indexOf(' ', entryAt);
    if (space < 0) return null;
    this.entryAt = space + 1;
    const firstKey = this.baseKey + reader.number();
    const lastKey = firstKey + reader.number();
    const positionsEnd = (this.positionsAt += reader.number());
    const length = reader.number();
    const start = reader.at;
    const end = (reader.at += length);
    const entry = entries.slice(entryAt, space);
    return { entry, firstKey, lastKey, page: reader.bytes, start, end, positionsStart, positionsEnd };
  }

  /** In a fresh reader, passes the runs before the first whose entry begins with `start`. False if none does. */
  skipTo(start: string): boolean {
    const { entries, reader } = this;
    if (entries.startsWith(start)) return true;
    const last = entries.indexOf(` ${start}`);
    for (let at = 0; at <= last; at++) {
      if (entries.charCodeAt(at) !== SPACE) continue;
      reader.skipNumbers(2);
      this.positionsAt += reader.number();
      const length = reader.number();
      reader.at += length;
    }
    this.entryAt = last + 1;
    return last >= 0;
  }
}

/** Where the positions of pages that follow one another start and end. */
export function positionsOf(pages: Uint8Array[]): [start: number, end: number] {
  const [first = new Uint8Array(), last = first] = [pages[0], pages.at(-1)];
  let end = 0;
  for (let reader = new PageReader(last), run; (run = reader.next());) end = run.positionsEnd;
  return [new PageReader(first).next()?.positionsStart ?? 0, end];
}

/** Steps through the documents of one run. */
export class PostingsReader extends ByteReader {
  key: number;
  frequency = 0;
  private readonly end: number;

  constructor({ page, start, end, firstKey }: Pick<Run, 'page' | 'start' | 'end' | 'firstKey'>) {
    super(page, start);
    this.end = end;
    this.key = firstKey;
  }

  next(): boolean {
    if (this.at >= this.end) return false;
    const step = this.number();
    this.key += step >>> 1;
    this.frequency = step & 1 ? 1 : this.number();
    return true;
  }
}
