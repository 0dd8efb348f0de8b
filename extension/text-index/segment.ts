import { ByteReader, ByteWriter } from './bytes.ts';
import { KeySet } from './key-set.ts';

const FORMAT_VERSION = 3;
const [DIRECTORY, REMOVALS, UNUSED] = [0, 1, 2];

/** What a segment and the tail have in common. */
export interface IndexPart {
  /** The documents whose terms it holds. */
  readonly held: KeySet;
  /** Those of them that have been neither removed nor replaced. */
  readonly live: KeySet;
  /** How often a document was taken from it whose terms must not stay on the disk. */
  purges: number;
}

/** The pages that lie under one segment id. */
export interface PageCounts {
  readonly id: number;
  readonly pages: number;
  readonly positionPages: number;
}

/** What is kept in memory of an immutable, sorted list of postings. */
export interface Segment extends IndexPart, PageCounts {
  readonly bytes: number;
  readonly positionPageBytes: number;
  /** How many of the position pages, at their end, hold the vocabulary instead. */
  readonly vocabularyPages: number;
  /** The entry and the key with which each page begins. */
  readonly firstEntries: readonly string[];
  readonly firstKeys: Uint32Array;
}

export interface StoredIndex {
  segments: Segment[];
  /** Pages of segments that were never finished, or have been merged away. */
  unused: PageCounts[];
}

function startRecord(kind: number, { id, pages, positionPages }: PageCounts): ByteWriter {
  const writer = new ByteWriter();
  for (const value of [FORMAT_VERSION, kind, id, pages, positionPages]) writer.number(value);
  return writer;
}

export const encodeUnused = (counts: PageCounts): Uint8Array => startRecord(UNUSED, counts).take();

/** `lengths` is by key. */
export function encodeDirectory(segment: Segment, lengths: Uint16Array): Uint8Array {
  const writer = startRecord(DIRECTORY, segment);
  writer.number(segment.bytes);
  writer.number(segment.positionPageBytes);
  writer.number(segment.vocabularyPages);
  writer.text(segment.firstEntries.join(' '));
  for (const key of segment.firstKeys) writer.number(key);
  segment.held.write(writer);
  const keys = segment.held.keys();
  // Headers have no lengths.
  if (keys.some((key) => lengths[key])) for (const key of keys) writer.number(lengths[key] ?? 0);
  return writer.take();
}

export function encodeRemovals(segment: Segment, live: KeySet, mustPurge: boolean): Uint8Array {
  const writer = startRecord(REMOVALS, segment);
  writer.number(Number(mustPurge));
  segment.held.copy().subtract(live).write(writer);
  return writer.take();
}

/** Reads the records below the pages, in key order, and each live document's length. Null for another format. */
export function decodeIndex(
  records: Uint8Array[],
  setLength: (key: number, length: number) => void,
): StoredIndex | null {
  const found: StoredIndex = { segments: [], unused: [] };
  const lengths = new Map<Segment, ByteReader>();
  for (const record of records) {
    const reader = new ByteReader(record);
    if (reader.number() !== FORMAT_VERSION) return null;
    const kind = reader.number();
    const counts = { id: reader.number(), pages: reader.number(), positionPages: reader.number() };
    const last = found.segments.at(-1);
    if (kind === UNUSED) found.unused.push(counts);
    else if (kind === DIRECTORY) {
      const segment = decodeDirectory(counts, reader);
      found.segments.push(segment);
      if (reader.at < record.length) lengths.set(segment, reader);
    } else if (last?.id === counts.id) {
      last.purges = reader.number();
      last.live.subtract(KeySet.read(reader));
    } else found.unused.push(counts);
  }
  for (const [{ held, live }, reader] of lengths) {
    const keys = held.keys();
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i] ?? 0;
      const length = reader.number();
      if (live.has(key)) setLength(key, length);
    }
  }
  return found;
}

function decodeDirectory(counts: PageCounts, reader: ByteReader): Segment {
  const sizes = {
    bytes: reader.number(),
    positionPageBytes: reader.number(),
    vocabularyPages: reader.number(),
  };
  const entries = reader.text();
  const firstEntries = entries === '' ? [] : entries.split(' ');
  const firstKeys = Uint32Array.from(firstEntries, () => reader.number());
  const held = KeySet.read(reader);
  return { ...counts, ...sizes, firstEntries, firstKeys, held, live: held.copy(), purges: 0 };
}
