import { IntList } from './int-list.ts';

/** Turns an ASCII letter into lower case, and leaves a digit as it is. */
export const ASCII_LOWER = 0x20;

/**
 * Numbers terms as they are first met. A Map needs a string for each look-up, and making and hashing those took a
 * quarter of the background's time in a sync.
 */
export class TermTable {
  /** By number. */
  readonly terms: string[] = [];
  /** Pairs: a hash, and its term's number plus one. At most half are in use. */
  private slots = new Int32Array(1024);
  /** The terms' code units, end to end, and where each term's begin. */
  private readonly units = new IntList();
  private readonly starts = new IntList();

  constructor() {
    this.starts.push(0);
  }

  find(term: string): number | undefined {
    const entry = this.slots[this.slotOf(term, 0, term.length, 0, hashOf(term, 0, term.length, 0)) + 1];
    return entry ? entry - 1 : undefined;
  }

  /** The number of the term that is this part of the text, with the bits `fold` set in each code unit. */
  add(text: string, start: number, end: number, fold: number): number {
    const hash = hashOf(text, start, end, fold);
    const slot = this.slotOf(text, start, end, fold, hash);
    const entry = this.slots[slot + 1];
    if (entry) return entry - 1;
    const { units, terms } = this;
    const first = units.length;
    for (let at = start; at < end; at++) units.push(text.charCodeAt(at) | fold);
    this.starts.push(units.length);
    // A slice of the text would keep the whole of it in memory.
    terms.push(String.fromCharCode(...units.values.subarray(first, units.length)));
    this.slots[slot] = hash;
    this.slots[slot + 1] = terms.length;
    if (terms.length * 4 > this.slots.length) this.grow();
    return terms.length - 1;
  }

  private slotOf(text: string, start: number, end: number, fold: number, hash: number): number {
    const { slots } = this;
    const [units, starts] = [this.units.values, this.starts.values];
    const last = slots.length - 2;
    for (let slot = hash & last; ; slot = (slot + 2) & last) {
      const entry = slots[slot + 1] ?? 0;
      if (entry === 0) return slot;
      if (slots[slot] !== hash) continue;
      let unit = starts[entry - 1] ?? 0;
      if ((starts[entry] ?? 0) - unit !== end - start) continue;
      let at = start;
      while (at < end && units[unit++] === (text.charCodeAt(at) | fold)) at++;
      if (at === end) return slot;
    }
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    const last = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ?? 0) & last;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & last;
      slots[slot] = old[from] ?? 0;
      slots[slot + 1] = old[from + 1] ?? 0;
    }
  }
}

/** Differs from one start to the next, so that no mail can be made whose words all collide. */
const SEED = crypto.getRandomValues(new Int32Array(1))[0] ?? 0;

function hashOf(text: string, start: number, end: number, fold: number): number {
  let hash = SEED;
  for (let at = start; at < end; at++) {
    hash = Math.imul(hash ^ (text.charCodeAt(at) | fold), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return hash;
}
