import type { TimeSlice } from '../../shared/time-slice.ts';
import type { Field } from './documents.ts';
import type { KeySet } from './key-set.ts';

/** Terms that follow one another in one of the fields. */
export interface Pattern {
  terms: string[];
  /** The last term is only the start of one. */
  prefix: boolean;
  /** With `prefix`: how that term must end. */
  suffix?: string;
  fields: readonly Field[];
}

export interface MatchCollector {
  /**
   * Called once for each field of a document that holds the pattern; for a lone prefix, for each term too.
   * A document's calls for one term follow one another. `term` is empty for a phrase.
   */
  add(key: number, field: number, count: number, term: string): void;
  /** If it is there, it is called after `add` with each position of a lone term, rising. */
  addPosition?(key: number, field: number, position: number): void;
}

/** One look-up of a pattern. */
export interface Lookup {
  pattern: Pattern;
  /** The only keys that matter, or null for all. */
  within: KeySet | null;
  collector: MatchCollector;
  /** The look-up gives way by it, and ends when its signal aborts. */
  slice: TimeSlice;
}

/** One place of a pattern. */
export interface Slot {
  term: string;
  prefix: boolean;
  suffix: string;
  fields: readonly number[];
  /** The number of terms before it. */
  offset: number;
}

export const slotsOf = ({ terms, prefix, suffix = '', fields }: Pattern): Slot[] =>
  terms.map((term, offset) => {
    const isOpen = prefix && offset === terms.length - 1;
    return { term, prefix: isOpen, suffix: isOpen ? suffix : '', fields, offset };
  });
