import type { Field } from '../documents.ts';
import { impact } from '../ranking.ts';
import { ByteReader } from './bytes.ts';
import type { PageCache } from './pages.ts';
import { matchPhrase, PositionCursor, unite } from './phrase.ts';
import { BlockReader, fieldOf, PostingsReader } from './postings.ts';
import { REMOVED, type Segment } from './segment.ts';

/** Terms that follow one another in one of the fields. */
export interface Pattern {
  terms: string[];
  /** The last term is only the start of one. */
  prefix: boolean;
  fields: readonly Field[];
}

interface Found {
  field: number;
  block: number;
  postings: PostingsReader;
  positionsStart: number;
}

/** Adds the pattern's impact to `impacts[key]` for each of the segment's documents that holds it. */
export async function matchSegment(
  pages: PageCache,
  segment: Segment,
  pattern: Pattern,
  impacts: Uint32Array,
): Promise<void> {
  const { keys, lengths } = segment;
  const report = (field: number, ordinal: number, count: number): void => {
    const key = keys[ordinal] ?? REMOVED;
    if (key !== REMOVED) impacts[key] = (impacts[key] ?? 0) + impact(field, count, lengths[ordinal] ?? 0);
  };
  const { terms, prefix, fields } = pattern;
  const slots = await Promise.all(
    terms.map((term, i) => findEntries(pages, segment, term, prefix && i === terms.length - 1, fields)),
  );
  if (slots.length === 1) {
    for (const { field, postings } of slots[0] ?? []) {
      while (postings.next()) report(field, postings.ordinal, postings.frequency);
    }
    return;
  }
  const complete = fields.filter((field) =>
    slots.every((slot) => slot.some((found) => found.field === field)),
  );
  await Promise.all(
    complete.map(async (field) => {
      const inField = slots.map((slot) => slot.filter((found) => found.field === field));
      const cursors = await Promise.all(inField.map((slot) => openPositions(pages, segment, slot)));
      matchPhrase(cursors, (ordinal, count) => report(field, ordinal, count));
    }),
  );
}

async function findEntries(
  pages: PageCache,
  segment: Segment,
  term: string,
  prefix: boolean,
  fields: readonly number[],
): Promise<Found[]> {
  const low = prefix ? term : term + String.fromCharCode(Math.min(...fields));
  const high = term + (prefix ? '\uffff' : String.fromCharCode(Math.max(...fields)));
  const first = Math.max(0, lastBlockUpTo(segment, low));
  const count = lastBlockUpTo(segment, high) + 1 - first;
  const blocks = await Promise.all(
    Array.from({ length: count }, (_, i) => pages.entries(segment, first + i)),
  );
  const found: Found[] = [];
  for (const [i, bytes] of blocks.entries()) {
    const reader = new BlockReader(bytes);
    if (!reader.skipTo(term)) continue;
    while (reader.next() && reader.entry <= high) {
      if (reader.entry < low) continue;
      const field = fieldOf(reader.entry);
      if (!fields.includes(field)) continue;
      found.push({
        field,
        block: first + i,
        postings: reader.postings(),
        positionsStart: reader.positionsStart,
      });
    }
  }
  return found;
}

/** The last block that starts at or before `entry`, or -1. */
function lastBlockUpTo({ firstEntries }: Segment, entry: string): number {
  let [low, high] = [0, firstEntries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((firstEntries[middle] ?? '') <= entry) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

async function openPositions(pages: PageCache, segment: Segment, slot: Found[]): Promise<PositionCursor> {
  const blocks = new Map<number, Promise<Uint8Array>>();
  const cursors = slot.map(async ({ block, postings, positionsStart }) => {
    const bytes = blocks.get(block) ?? pages.positions(segment, block);
    blocks.set(block, bytes);
    return new PositionCursor(postings, new ByteReader(await bytes, positionsStart));
  });
  return unite(await Promise.all(cursors));
}
