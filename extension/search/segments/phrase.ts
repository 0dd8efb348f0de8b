import { ByteReader } from './bytes.ts';
import { PostingsReader, PostingsWriter } from './postings.ts';

/** Steps through an entry's documents, and decodes positions only where they are asked for. */
export class PositionCursor {
  /** Positions of documents that were stepped over, and whether the present one's were read. */
  private unread = 0;

  constructor(
    readonly postings: PostingsReader,
    private readonly positions: ByteReader,
  ) {}

  next(): boolean {
    const more = this.postings.next();
    if (more) this.unread += this.postings.frequency;
    return more;
  }

  /** A reader at the present document's first position. Read all of them, once. */
  readPositions(): ByteReader {
    this.positions.skipNumbers(this.unread - this.postings.frequency);
    this.unread = 0;
    return this.positions;
  }
}

/** The entries that a prefix stands for, as if they were one. */
export function unite(cursors: PositionCursor[]): PositionCursor {
  if (cursors.length === 1 && cursors[0]) return cursors[0];
  const span = 2 ** 31;
  const found: number[] = [];
  for (const cursor of cursors) {
    while (cursor.next()) {
      const reader = cursor.readPositions();
      let place = cursor.postings.ordinal * span;
      for (let left = cursor.postings.frequency; left > 0; left--) found.push((place += reader.number()));
    }
  }
  const places = Float64Array.from(found).sort();
  const united = new PostingsWriter();
  for (let at = 0; at < places.length;) {
    const ordinal = Math.floor((places[at] ?? 0) / span);
    const first = at;
    for (let previous = ordinal * span; (places[at] ?? Infinity) < (ordinal + 1) * span; at++) {
      united.positions.number((places[at] ?? 0) - previous);
      previous = places[at] ?? 0;
    }
    united.add(ordinal, at - first);
  }
  const { documents, positions } = united;
  return new PositionCursor(
    new PostingsReader(documents.bytes, 0, documents.length),
    new ByteReader(positions.bytes),
  );
}

/** Reports each document in which the cursors' entries follow one another, and how often they do. */
export function matchPhrase(
  cursors: PositionCursor[],
  report: (ordinal: number, count: number) => void,
): void {
  if (!cursors.every((cursor) => cursor.next())) return;
  const starts: number[] = [];
  for (let target = 0; ;) {
    let aligned = true;
    for (const cursor of cursors) {
      while (cursor.postings.ordinal < target) if (!cursor.next()) return;
      if (cursor.postings.ordinal === target) continue;
      target = cursor.postings.ordinal;
      aligned = false;
    }
    if (!aligned) continue;
    const count = countPhrase(cursors, starts);
    if (count > 0) report(target, count);
    target++;
  }
}

/** `starts` is working space: where the phrase may still begin. */
function countPhrase(cursors: PositionCursor[], starts: number[]): number {
  let count = 0;
  for (let offset = 0; offset < cursors.length; offset++) {
    const cursor = cursors[offset];
    if (!cursor) break;
    const reader = cursor.readPositions();
    let kept = 0;
    let candidate = 0;
    for (let left = cursor.postings.frequency, start = -offset; left > 0; left--) {
      start += reader.number();
      while (candidate < count && (starts[candidate] ?? 0) < start) candidate++;
      if (offset === 0 || (candidate < count && starts[candidate] === start)) starts[kept++] = start;
    }
    count = kept;
    if (count === 0) break;
  }
  return count;
}
