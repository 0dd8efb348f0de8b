import type { Steps } from '../../shared/time-slice.ts';

/** So many are sorted in one go. Only a huge mail of numbers, such as a log, brings a tail more terms. */
const AT_ONCE = 100_000;

/** As `toSorted`, in steps. */
export function* sorting(terms: readonly string[]): Steps<string[]> {
  yield;
  if (terms.length <= AT_ONCE) return terms.toSorted();
  const low = yield* sorting(terms.slice(0, terms.length >>> 1));
  const high = yield* sorting(terms.slice(terms.length >>> 1));
  const merged: string[] = [];
  for (let i = 0, j = 0; merged.length < terms.length;) {
    if (merged.length % 10_000 === 0) yield;
    const takesLow = j === high.length || (i < low.length && (low[i] ?? '') <= (high[j] ?? ''));
    merged.push((takesLow ? low[i++] : high[j++]) ?? '');
  }
  return merged;
}
