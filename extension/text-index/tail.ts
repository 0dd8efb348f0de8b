import { TimeSlice, type Steps } from '../../shared/time-slice.ts';
import { Field, type IndexDocument } from './documents.ts';
import { IntList } from './int-list.ts';
import { KeySet } from './key-set.ts';
import { slotsOf, type Lookup, type Slot } from './pattern.ts';
import { entryOf } from './runs.ts';
import { borrow, giveBack } from './scratch.ts';
import type { SegmentWriter } from './segment-writer.ts';
import type { IndexPart } from './segment.ts';
import { sorting } from './sorting.ts';
import { ASCII_LOWER, TermTable } from './term-table.ts';
import { breakFrom, tokenize, type TokenSink } from './tokens.ts';
import { listOfTable, type WordList } from './vocabulary.ts';

/** A token is its term's number and its field in one. 0 ends a value, and so a phrase. */
const FIELD_BITS = 5;
const FIELD_MASK = 2 ** FIELD_BITS - 1;
/** Work on a huge document can pause after so many characters or tokens. */
const STEP = 2 ** 17;

/** Where a document lies in the tail. */
export interface TailDocument {
  key: number;
  start: number;
  end: number;
  /** Of its new text, in terms. */
  length: number;
}

/** Turns terms into tokens. */
class TokenWriter implements TokenSink {
  readonly table = new TermTable();
  readonly tokens = new IntList();
  field = 0;

  term(term: string): void {
    this.tokens.push((this.table.add(term, 0, term.length, 0) << FIELD_BITS) | this.field);
  }

  plainWord(text: string, start: number, end: number): void {
    this.tokens.push((this.table.add(text, start, end, ASCII_LOWER) << FIELD_BITS) | this.field);
  }
}

/**
 * The documents that are in no segment yet, as one list of tokens in memory. A search reads through all of it, which
 * takes about a millisecond when it is full.
 */
export class Tail implements IndexPart {
  readonly live = new KeySet();
  readonly held = new KeySet();
  purges = 0;
  private readonly documents = new Map<number, TailDocument>();
  private readonly writer = new TokenWriter();
  private readonly tokens = this.writer.tokens;
  private readonly terms = this.writer.table.terms;

  get documentCount(): number {
    return this.documents.size;
  }

  get tokenCount(): number {
    return this.tokens.length;
  }

  /** Takes a document's terms in. No search finds it before it is published. */
  *staging({ key, values }: IndexDocument): Steps<TailDocument> {
    const { tokens, writer } = this;
    const start = tokens.length;
    let length = 0;
    for (const { field, text, whole } of values) {
      const before = tokens.length;
      writer.field = field;
      if (whole) writer.term(text);
      for (let from = 0, to; !whole && from < text.length; from = to) {
        if (from > 0) yield;
        tokenize(text.slice(from, (to = breakFrom(text, from + STEP))), writer);
      }
      tokens.push(0);
      if (field === Field.body) length += tokens.length - before;
    }
    return { key, start, end: tokens.length, length };
  }

  publish(document: TailDocument): void {
    this.documents.set(document.key, document);
    this.held.add(document.key);
    this.live.add(document.key);
  }

  search({ pattern, within, collector }: Lookup): void {
    if (this.documents.size === 0) return;
    const [first, ...others] = slotsOf(pattern).map((slot) => this.termsOf(slot));
    if (!first?.size || others.some(({ size }) => size === 0)) return;
    const tokens = this.tokens.values;
    const fields = pattern.fields.reduce((bits, field) => bits | (1 << field), 0);
    const isFirst = KeySet.of(first);
    const follows = (at: number): boolean =>
      others.every(
        (terms, i) => tokens[at + i + 1] !== 0 && terms.has((tokens[at + i + 1] ?? 0) >> FIELD_BITS),
      );
    const counts = new Map<number, number>();
    const positions = collector.addPosition && others.length === 0 ? new Map<number, number[]>() : null;
    for (const { key, start, end } of this.documents.values()) {
      if (!this.live.has(key) || (within && !within.has(key))) continue;
      for (let at = start; at < end; at++) {
        const token = tokens[at] ?? 0;
        if (!isFirst.has(token >> FIELD_BITS) || !(fields & (1 << token)) || !follows(at)) continue;
        counts.set(token, (counts.get(token) ?? 0) + 1);
        if (positions && !positions.get(token)?.push(at - start)) positions.set(token, [at - start]);
      }
      if (counts.size === 0) continue;
      for (const [token, count] of [...counts].sort(([a], [b]) => a - b)) {
        const term = others.length > 0 ? '' : (this.terms[token >> FIELD_BITS] ?? '');
        collector.add(key, token & FIELD_MASK, count, term);
        for (const at of positions?.get(token) ?? []) collector.addPosition?.(key, token & FIELD_MASK, at);
      }
      positions?.clear();
      counts.clear();
    }
  }

  words(): WordList {
    return listOfTable(this.writer.table);
  }

  /** Gives the writer the postings of its keys. Nothing may be staged from now on. */
  async writeTo(writer: SegmentWriter): Promise<void> {
    const documents = Array.from(writer.keys.keys()).flatMap((key) => this.documents.get(key) ?? []);
    const slice = new TimeSlice();
    const { places, owners, ends } = await slice.run(this.sortingByTerm(documents));
    const { positions } = writer;
    for (const term of await slice.run(sorting(this.terms))) {
      const number = this.writer.table.find(term) ?? 0;
      const from = number > 0 ? (ends[number - 1] ?? 0) : 0;
      const to = ends[number] ?? 0;
      let fields = 0;
      for (let at = from; at < to; at++) fields |= 1 << (places[at] ?? 0);
      for (; fields !== 0; fields &= fields - 1) {
        const field = 31 - Math.clz32(fields & -fields);
        writer.startEntry(entryOf(term, field));
        for (let at = from; at < to;) {
          const key = owners[at] ?? 0;
          let frequency = 0;
          for (let previous = 0; at < to && owners[at] === key; at++) {
            const place = places[at] ?? 0;
            if ((place & FIELD_MASK) !== field) continue;
            positions.number((place >>> FIELD_BITS) - previous);
            previous = place >>> FIELD_BITS;
            frequency++;
          }
          if (frequency > 0) writer.add(key, frequency);
        }
      }
      if (writer.wantsStep()) await writer.step();
    }
    giveBack(places, owners);
  }

  /** Once the tail has left its index. The next one takes its memory over. */
  release(): void {
    giveBack(this.tokens.values);
  }

  /** A counting sort. For each occurrence it gives the key, and the position and field in one. */
  private *sortingByTerm(
    documents: TailDocument[],
  ): Steps<Record<'places' | 'owners' | 'ends', Uint32Array<ArrayBuffer>>> {
    const tokens = this.tokens.values;
    const ends = new Uint32Array(this.terms.length + 1);
    for (const { start, end } of documents) {
      for (let at = start; at < end; at++) {
        if (at % STEP === 0) yield;
        const next = ((tokens[at] ?? 0) >> FIELD_BITS) + 1;
        if (tokens[at] !== 0) ends[next] = (ends[next] ?? 0) + 1;
      }
    }
    // Each term's number now leads to where its occurrences begin, and once they are placed, to where they end.
    for (let number = 1; number < ends.length; number++)
      ends[number] = (ends[number] ?? 0) + (ends[number - 1] ?? 0);
    const places = new Uint32Array(borrow((ends.at(-1) ?? 0) * 4));
    const owners = new Uint32Array(borrow(places.byteLength));
    for (const { key, start, end } of documents) {
      for (let at = start; at < end; at++) {
        if (at % STEP === 0) yield;
        const token = tokens[at] ?? 0;
        if (token === 0) continue;
        const place = ends[token >> FIELD_BITS] ?? 0;
        ends[token >> FIELD_BITS] = place + 1;
        places[place] = ((at - start) << FIELD_BITS) | (token & FIELD_MASK);
        owners[place] = key;
      }
    }
    return { places, owners, ends };
  }

  /** The numbers of the terms that a slot stands for. */
  private termsOf({ term, prefix, suffix }: Slot): Set<number> {
    const exact = prefix ? undefined : this.writer.table.find(term);
    const found = new Set(exact === undefined ? [] : [exact]);
    if (prefix)
      this.terms.forEach(
        (known, number) => known.startsWith(term) && known.endsWith(suffix) && found.add(number),
      );
    return found;
  }
}
