import { ByteReader, ByteWriter } from './bytes.ts';

/** A segment's records in the table. docs/index-format.md describes them. */

const FORMAT_VERSION = 1;
const [DIRECTORY, REMOVALS] = [0, 1];
/** Directories and lists of removals lie below this key, so that one read opens the index. */
export const FIRST_PAGE_KEY = 2 ** 32;
const PAGES_PER_SEGMENT = 2 ** 20;
export const REMOVED = -1;

/** The table holds another version's index, or has lost a page. Clear it and index the stored mail again. */
export class IndexFormatError extends Error {
  override name = 'IndexFormatError';
}

/** What is kept in memory of an immutable run of documents. A document's ordinal is its place in `keys`. */
export interface Segment {
  readonly id: number;
  /** Of its pages. */
  readonly bytes: number;
  /** `REMOVED` for a document that was removed or replaced. */
  readonly keys: Int32Array;
  readonly removedCount: number;
  /** Words of new text in each document, up to 65,535. */
  readonly lengths: Uint16Array;
  /** The first entry of each block. */
  readonly firstEntries: readonly string[];
  /** Block `b` has its entries from page `pageStarts[2b]`, and its positions from `pageStarts[2b + 1]`. */
  readonly pageStarts: readonly number[];
}

export const directoryKey = (id: number): number => id * 2;
export const removalsKey = (id: number): number => id * 2 + 1;
export const pageKey = (id: number, page: number): number => FIRST_PAGE_KEY + id * PAGES_PER_SEGMENT + page;

export function keyRanges({ id }: Segment): [number, number][] {
  return [
    [directoryKey(id), removalsKey(id)],
    [pageKey(id, 0), pageKey(id + 1, 0) - 1],
  ];
}

function startRecord(kind: number, id: number): ByteWriter {
  const writer = new ByteWriter();
  for (const value of [FORMAT_VERSION, kind, id]) writer.number(value);
  return writer;
}

export function encodeDirectory(segment: Segment): Uint8Array {
  const writer = startRecord(DIRECTORY, segment.id);
  writer.number(segment.bytes);
  writer.number(segment.keys.length);
  let previous = 0;
  segment.keys.forEach((key, ordinal) => {
    const step = key - previous;
    writer.number(step < 0 ? -step * 2 - 1 : step * 2);
    writer.number(segment.lengths[ordinal] ?? 0);
    previous = key;
  });
  writer.text(segment.firstEntries.join(' '));
  for (const page of segment.pageStarts) writer.number(page);
  return writer.take();
}

export function encodeRemovals({ id, keys }: Segment): Uint8Array {
  const writer = startRecord(REMOVALS, id);
  let previous = 0;
  for (let ordinal = keys.indexOf(REMOVED); ordinal >= 0; ordinal = keys.indexOf(REMOVED, ordinal + 1)) {
    writer.number(ordinal - previous);
    previous = ordinal;
  }
  return writer.take();
}

/** Reads directories and lists of removals, in key order. */
export function decodeSegments(records: Uint8Array[]): Segment[] {
  const segments: Segment[] = [];
  for (const record of records) {
    const reader = new ByteReader(record);
    const [version, kind, id] = [reader.number(), reader.number(), reader.number()];
    if (version !== FORMAT_VERSION) {
      throw new IndexFormatError(`The search index has format ${version}, not ${FORMAT_VERSION}.`);
    }
    if (kind === DIRECTORY) {
      segments.push(decodeDirectory(id, reader));
      continue;
    }
    const segment = segments.pop();
    if (segment?.id !== id) throw new IndexFormatError('The search index has lost a directory.');
    let removedCount = 0;
    for (let ordinal = 0; reader.at < record.length; removedCount++) {
      ordinal += reader.number();
      segment.keys[ordinal] = REMOVED;
    }
    segments.push({ ...segment, removedCount });
  }
  return segments;
}

function decodeDirectory(id: number, reader: ByteReader): Segment {
  const bytes = reader.number();
  const keys = new Int32Array(reader.number());
  const lengths = new Uint16Array(keys.length);
  for (let ordinal = 0, key = 0; ordinal < keys.length; ordinal++) {
    const step = reader.number();
    key += (step >>> 1) ^ -(step & 1);
    keys[ordinal] = key;
    lengths[ordinal] = reader.number();
  }
  const entries = reader.text();
  const firstEntries = entries === '' ? [] : entries.split(' ');
  const pageStarts = Array.from({ length: firstEntries.length * 2 + 1 }, () => reader.number());
  return { id, bytes, keys, removedCount: 0, lengths, firstEntries, pageStarts };
}
