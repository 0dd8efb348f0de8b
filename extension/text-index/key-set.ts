import type { ByteReader, ByteWriter } from './bytes.ts';

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** A set of message keys as a bitmap: 125 kB for a million. It grows as keys are added. */
export class KeySet {
  private words: Int32Array;

  constructor(capacity = 0) {
    this.words = new Int32Array((capacity + 31) >>> 5);
  }

  static of(keys: Iterable<number>): KeySet {
    const set = new KeySet();
    for (const key of keys) set.add(key);
    return set;
  }

  /** The keys whose value has any of these bits. */
  static withBits(values: Uint32Array, bits: number): KeySet {
    const set = new KeySet(values.length);
    const { words } = set;
    for (let key = 0; key < values.length; key++)
      if ((values[key] ?? 0) & bits) words[key >>> 5] = (words[key >>> 5] ?? 0) | (1 << key);
    return set;
  }

  static read(reader: ByteReader): KeySet {
    const set = new KeySet(reader.number());
    for (let runs = reader.number(), end = 0; runs > 0; runs--) {
      const start = end + reader.number();
      set.fill(start, (end = start + reader.number()), true);
    }
    return set;
  }

  /** Counted anew each time. */
  get size(): number {
    const { words } = this;
    let size = 0;
    for (let i = 0; i < words.length; i++) if (words[i] !== 0) size += bitCount(words[i] ?? 0);
    return size;
  }

  get isEmpty(): boolean {
    return this.next(0) < 0;
  }

  /** No key is as high as this. */
  get end(): number {
    return this.words.length * 32;
  }

  has(key: number): boolean {
    const at = key >>> 5;
    return at < this.words.length && ((this.words[at] ?? 0) & (1 << key)) !== 0;
  }

  add(key: number): void {
    const at = key >>> 5;
    if (at >= this.words.length) this.grow(at + 64 + (at >>> 3));
    this.words[at] = (this.words[at] ?? 0) | (1 << key);
  }

  delete(key: number): void {
    const at = key >>> 5;
    if (at < this.words.length) this.words[at] = (this.words[at] ?? 0) & ~(1 << key);
  }

  /** The first key from `from` on that is below `end`, or -1. */
  next(from: number, end = this.end): number {
    return this.seek(from, end, 0);
  }

  copy(): KeySet {
    const set = new KeySet();
    set.words = this.words.slice();
    return set;
  }

  intersect(other: KeySet): this {
    const [words, others] = [this.words, other.words];
    const shared = Math.min(words.length, others.length);
    for (let i = 0; i < shared; i++) words[i] = (words[i] ?? 0) & (others[i] ?? 0);
    words.fill(0, shared);
    return this;
  }

  unite(other: KeySet): this {
    if (other.words.length > this.words.length) this.grow(other.words.length);
    const [words, others] = [this.words, other.words];
    for (let i = 0; i < others.length; i++) words[i] = (words[i] ?? 0) | (others[i] ?? 0);
    return this;
  }

  subtract(other: KeySet): this {
    const [words, others] = [this.words, other.words];
    const shared = Math.min(words.length, others.length);
    for (let i = 0; i < shared; i++) words[i] = (words[i] ?? 0) & ~(others[i] ?? 0);
    return this;
  }

  /** Removes the keys from `start` up to, but not including, `end`. */
  clear(start: number, end: number): this {
    this.fill(start, Math.min(end, this.end), false);
    return this;
  }

  /** Keeps the keys that pass. `start` and `end` are multiples of 32, and keys outside them stay. */
  keep(test: (key: number) => boolean, start = 0, end = this.end): this {
    const { words } = this;
    for (let i = start >>> 5, last = Math.min(end >>> 5, words.length); i < last; i++) {
      let kept = words[i] ?? 0;
      for (let rest = kept; rest !== 0; rest &= rest - 1) {
        if (!test(i * 32 + lowestBit(rest))) kept ^= rest & -rest;
      }
      words[i] = kept;
    }
    return this;
  }

  /** Keeps the keys whose value in `column` has a 1 in `passes`. */
  keepBy(column: Uint32Array, passes: Uint8Array): this {
    const { words } = this;
    for (let i = 0; i < words.length; i++) {
      let kept = words[i] ?? 0;
      for (let rest = kept; rest !== 0; rest &= rest - 1) {
        if (passes[column[i * 32 + lowestBit(rest)] ?? 0] !== 1) kept ^= rest & -rest;
      }
      words[i] = kept;
    }
    return this;
  }

  /** Rising. */
  keys(): Uint32Array {
    const { words } = this;
    const keys = new Uint32Array(this.size);
    for (let i = 0, found = 0; found < keys.length; i++) {
      for (let rest = words[i] ?? 0; rest !== 0; rest &= rest - 1) keys[found++] = i * 32 + lowestBit(rest);
    }
    return keys;
  }

  /** As runs of neighbouring keys, which most sets have few of. */
  write(writer: ByteWriter): void {
    const lengths: number[] = [];
    let end = 0;
    for (let start = this.next(0); start >= 0; start = this.next(end)) {
      const gap = this.seek(start, this.end, -1);
      lengths.push(start - end, (end = gap < 0 ? this.end : gap) - start);
    }
    writer.number(end);
    writer.number(lengths.length / 2);
    for (const length of lengths) writer.number(length);
  }

  /** With `flip` -1 it finds the first key that is not in the set. */
  private seek(from: number, end: number, flip: number): number {
    const { words } = this;
    const last = Math.min((end + 31) >>> 5, words.length);
    for (let i = from >>> 5, low = -1 << from; i < last; i++, low = -1) {
      const word = ((words[i] ?? 0) ^ flip) & low;
      if (word === 0) continue;
      const key = i * 32 + lowestBit(word);
      return key < end ? key : -1;
    }
    return -1;
  }

  private fill(start: number, end: number, present: boolean): void {
    let [low, high] = [start, end];
    const set = (key: number): void => (present ? this.add(key) : this.delete(key));
    while (low < high && low % 32 !== 0) set(low++);
    while (low < high && high % 32 !== 0) set(--high);
    if (low < high) this.words.fill(present ? -1 : 0, low >>> 5, high >>> 5);
  }

  private grow(length: number): void {
    const larger = new Int32Array(length);
    larger.set(this.words);
    this.words = larger;
  }
}
