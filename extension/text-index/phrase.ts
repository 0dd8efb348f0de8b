import type { ByteReader } from './bytes.ts';
import { IntList } from './int-list.ts';
import { KeySet } from './key-set.ts';
import type { MatchCollector } from './pattern.ts';
import { fieldOf, PostingsReader, type Run } from './runs.ts';
import { borrow, giveBack } from './scratch.ts';

/** A record stands for one field of one document: its key, its field, its starts, and the document's next record. */
const [KEY, FIELD, FROM, TO, NEXT, RECORD_LENGTH] = [0, 1, 2, 3, 4, 5];

/** The places at which a phrase may start in the documents of a range of keys, narrowed down a term at a time. */
export class PhraseStarts {
  /** Pairs: a position, and how many of the phrase's terms have been found to fit it. */
  private readonly starts = new IntList();
  private readonly records = new IntList();
  /** By key: where its newest record ends, or 0. */
  private recordEnds = new Int32Array();
  private termsMet = 0;
  private fitting = new KeySet();

  constructor(
    /** The documents that may still hold the phrase. */
    public keys: KeySet,
    private readonly firstKey: number,
    private readonly endKey: number,
  ) {}

  /** Takes in one run of the present term, which has `offset` terms before it in the phrase. */
  meet(run: Run, positions: ByteReader, offset: number): void {
    const field = fieldOf(run.entry);
    let unread = 0;
    for (const postings = new PostingsReader(run); postings.next();) {
      const { key, frequency } = postings;
      const record = !this.keys.has(key) ? -1 : this.termsMet === 0 ? 0 : this.recordOf(key, field);
      if (record < 0) {
        unread += frequency;
        continue;
      }
      positions.skipNumbers(unread);
      unread = 0;
      if (this.termsMet === 0) this.addRecord(key, field, frequency, positions, offset);
      else if (this.narrow(record, frequency, positions, offset)) this.fitting.add(key);
    }
  }

  /** Returns whether any document is left. */
  endTerm(): boolean {
    this.termsMet++;
    this.keys = this.fitting;
    this.fitting = new KeySet();
    return !this.keys.isEmpty;
  }

  /** The last call. */
  report(collector: MatchCollector): void {
    const [records, starts] = [this.records.values, this.starts.values];
    for (let record = 0; record < this.records.length; record += RECORD_LENGTH) {
      let count = 0;
      for (let at = records[record + FROM] ?? 0, to = records[record + TO] ?? 0; at < to; at += 2)
        if (starts[at + 1] === this.termsMet) count++;
      if (count > 0) collector.add(records[record + KEY] ?? 0, records[record + FIELD] ?? 0, count, '');
    }
    giveBack(records, starts, this.recordEnds);
  }

  private addRecord(key: number, field: number, count: number, positions: ByteReader, offset: number): void {
    const { starts, records } = this;
    if (records.length === 0) this.recordEnds = new Int32Array(borrow((this.endKey - this.firstKey) * 4));
    records.push(key);
    records.push(field);
    records.push(starts.length);
    for (let left = count, start = -offset; left > 0; left--) {
      starts.push((start += positions.number()));
      starts.push(1);
    }
    records.push(starts.length);
    records.push(this.recordEnds[key - this.firstKey] ?? 0);
    this.recordEnds[key - this.firstKey] = records.length;
    this.fitting.add(key);
  }

  private recordOf(key: number, field: number): number {
    const records = this.records.values;
    let record = (this.recordEnds[key - this.firstKey] ?? 0) - RECORD_LENGTH;
    while (record >= 0 && records[record + FIELD] !== field)
      record = (records[record + NEXT] ?? 0) - RECORD_LENGTH;
    return record;
  }

  /** Returns whether the term fits any of the record's starts. */
  private narrow(record: number, count: number, positions: ByteReader, offset: number): boolean {
    const starts = this.starts.values;
    const to = this.records.values[record + TO] ?? 0;
    let at = this.records.values[record + FROM] ?? 0;
    let fits = false;
    for (let left = count, start = -offset; left > 0; left--) {
      start += positions.number();
      while (at < to && (starts[at] ?? 0) < start) at += 2;
      if (at === to || starts[at] !== start || starts[at + 1] !== this.termsMet) continue;
      starts[at + 1] = this.termsMet + 1;
      fits = true;
    }
    return fits;
  }
}
