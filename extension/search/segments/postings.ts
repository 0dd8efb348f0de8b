import { ByteReader, ByteWriter } from './bytes.ts';

/** An entry is a term and then its field's number as one character, so that a term's fields lie together. */
export const entryOf = (term: string, field: number): string => term + String.fromCharCode(field);
export const fieldOf = (entry: string): number => entry.charCodeAt(entry.length - 1);

/** Collects one entry's documents, in rising order, and their positions. */
export class PostingsWriter {
  readonly documents = new ByteWriter();
  readonly positions = new ByteWriter();
  lastOrdinal = 0;

  add(ordinal: number, frequency: number): void {
    this.documents.number((ordinal - this.lastOrdinal) * 2 + (frequency === 1 ? 1 : 0));
    if (frequency !== 1) this.documents.number(frequency);
    this.lastOrdinal = ordinal;
  }

  clear(): void {
    this.documents.length = this.positions.length = this.lastOrdinal = 0;
  }
}

/** Steps through one entry's documents. */
export class PostingsReader extends ByteReader {
  ordinal = 0;
  frequency = 0;

  constructor(
    bytes: Uint8Array,
    start: number,
    private readonly end: number,
  ) {
    super(bytes, start);
  }

  next(): boolean {
    if (this.at >= this.end) return false;
    const step = this.number();
    this.ordinal += step >>> 1;
    this.frequency = step & 1 ? 1 : this.number();
    return true;
  }
}

const SPACE = 0x20;

/** Steps through the entries of one block. */
export class BlockReader {
  entry = '';
  lastOrdinal = 0;
  /** Where the entry's documents lie in the block, and its positions in the block's positions. */
  start = 0;
  end = 0;
  positionsStart = 0;
  positionsEnd = 0;
  private readonly reader: ByteReader;
  private readonly entries: string;
  private entryAt = 0;

  constructor(readonly bytes: Uint8Array) {
    this.reader = new ByteReader(bytes);
    this.entries = this.reader.text();
  }

  next(): boolean {
    const space = this.entries.indexOf(' ', this.entryAt);
    if (space < 0) return false;
    this.entry = this.entries.slice(this.entryAt, space);
    this.passEntry(space);
    return true;
  }

  /** In a fresh reader, passes the entries before the first that begins with `start`. False if none does. */
  skipTo(start: string): boolean {
    const { entries } = this;
    if (entries.startsWith(start)) return true;
    const last = entries.indexOf(` ${start}`);
    for (let at = 0; at <= last; at++) if (entries.charCodeAt(at) === SPACE) this.passEntry(at);
    return last >= 0;
  }

  private passEntry(space: number): void {
    const { reader } = this;
    this.entryAt = space + 1;
    this.lastOrdinal = reader.number();
    this.positionsStart = this.positionsEnd;
    this.positionsEnd += reader.number();
    const length = reader.number();
    this.start = reader.at;
    this.end = reader.at += length;
  }

  postings(): PostingsReader {
    return new PostingsReader(this.bytes, this.start, this.end);
  }
}
