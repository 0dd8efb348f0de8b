import type { TimeSlice } from '../../shared/time-slice.ts';
import type { Field } from './documents.ts';
import type { KeySet } from './key-set.ts';

/** Terms that follow one another in one of the fields. */
export interface Pattern {
  terms: string[];
  /** The last term is only the start of one. */
  prefix: boolean;
  fields: readonly Field[];
}

export interface MatchCollector {
  /** Called once for each field of a document that holds the pattern; for a lone prefix, for each term too. */
  add(key: number, field: number, count: number): void;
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
  fields: readonly number[];
  /** The number of terms before it. */
  offset: number;
}

export const slotsOf = ({ terms, prefix, fields }: Pattern): Slot[] =>
  terms.map((term, offset) => ({ term, prefix: prefix && offset === terms.length - 1, fields, offset }));
