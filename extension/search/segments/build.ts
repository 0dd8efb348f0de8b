import { Field, type IndexDocument } from '../documents.ts';
import { TimeSlice } from '../../../shared/time-slice.ts';
import { tokenize } from '../tokens.ts';
import { entryOf, PostingsWriter } from './postings.ts';
import type { SegmentWriter, WrittenSegments } from './segment-writer.ts';

/** Each occurrence is three numbers: its document, its position, and where its entry next occurs (0: nowhere). */
const STRIDE = 3;

/** Every occurrence of every entry in a batch, as linked lists in one array. */
class Occurrences {
  readonly entries: string[] = [];
  private readonly numbers = new Map<number, Map<string, number>>();
  private readonly firsts: number[] = [];
  private readonly lasts: number[] = [];
  private list = new Int32Array(STRIDE * 4096);
  private length = STRIDE;

  /** Returns the number of words in the document's new text. */
  addDocument({ values }: IndexDocument, ordinal: number): number {
    const nextPositions: number[] = [];
    for (const { field, text, whole } of values) {
      const numbers = this.numbers.get(field) ?? new Map<string, number>();
      this.numbers.set(field, numbers);
      let position = nextPositions[field] ?? 0;
      const add = (term: string): void => {
        let number = numbers.get(term);
        if (number === undefined) {
          numbers.set(term, (number = this.entries.push(entryOf(term, field)) - 1));
          this.firsts.push(this.length);
          this.lasts.push(0);
        }
        this.link(number, ordinal, position++);
      };
      if (whole) add(text);
      else tokenize(text, add);
      // The gap ends a phrase.
      nextPositions[field] = position + 1;
    }
    return nextPositions[Field.body] ?? 0;
  }

  write(entry: string, postings: PostingsWriter): void {
    const { list } = this;
    const number = this.numbers.get(entry.charCodeAt(entry.length - 1))?.get(entry.slice(0, -1)) ?? 0;
    for (let at = this.firsts[number] ?? 0; at !== 0;) {
      const ordinal = list[at] ?? 0;
      let frequency = 0;
      for (let previous = 0; at !== 0 && list[at] === ordinal; at = list[at + 2] ?? 0) {
        const position = list[at + 1] ?? 0;
        postings.positions.number(position - previous);
        previous = position;
        frequency++;
      }
      postings.add(ordinal, frequency);
    }
  }

  private link(number: number, ordinal: number, position: number): void {
    if (this.length === this.list.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.list);
      this.list = larger;
    }
    this.list[this.length] = ordinal;
    this.list[this.length + 1] = position;
    // An entry's first occurrence links from the unused place 0.
    this.list[(this.lasts[number] ?? 0) + 2] = this.length;
    this.lasts[number] = this.length;
    this.length += STRIDE;
  }
}

export async function buildSegment(
  documents: IndexDocument[],
  writer: SegmentWriter,
): Promise<WrittenSegments> {
  const slice = new TimeSlice();
  const occurrences = new Occurrences();
  const lengths = new Uint16Array(documents.length);
  for (const [ordinal, document] of documents.entries()) {
    lengths[ordinal] = Math.min(occurrences.addDocument(document, ordinal), 0xffff);
    if (slice.isOver) await slice.giveWay();
  }
  const postings = new PostingsWriter();
  let written = 0;
  for (const entry of occurrences.entries.sort()) {
    occurrences.write(entry, postings);
    writer.add(entry, postings);
    if (written++ % 256 === 0 && slice.isOver) await slice.giveWay();
  }
  return writer.finish(
    Int32Array.from(documents, ({ key }) => key),
    lengths,
  );
}
