/** Finds a long number however the mail groups it: as any terms in a row that spell it. */
import { KeySet } from '../../text-index/key-set.ts';
import type { MatchCollector } from '../../text-index/pattern.ts';

/** Looks one term up. */
type Finder = (term: string, within: KeySet | null, collector: MatchCollector) => Promise<void>;

/** People make no longer groups. */
const LONGEST_GROUP = 12;

/** A place in a message, as one number. */
const placeOf = (key: number, field: number, position: number): number =>
  (key * 32 + field) * 2 ** 24 + position;

/** Gives the collector each place at which `number` stands in two groups or more. */
export async function findRegrouped(
  number: string,
  within: KeySet | null,
  find: Finder,
  collector: MatchCollector,
): Promise<void> {
  const { length } = number;
  /** The offsets at which a group can end. Only the first and the last may be a single character. */
  const endsAfter = (start: number): number[] =>
    Array.from({ length: Math.min(LONGEST_GROUP, length - start) }, (_, i) => start + i + 1).filter((end) =>
      start === 0 ? end < length : end - start > 1 || end === length,
    );

  // Positions are read only of the few messages that hold all the groups of one grouping.
  const reached = Array.from({ length: length + 1 }, () => new KeySet());
  const groups: [start: number, end: number][] = [];
  for (const [start, keys] of reached.entries()) {
    if (start > 0 && keys.isEmpty) continue;
    const look = async (end: number): Promise<void> => {
      const found = new KeySet();
      await find(number.slice(start, end), start === 0 ? within : keys, { add: (key) => found.add(key) });
      reached[end]?.unite(found);
      if (!found.isEmpty) groups.push([start, end]);
    };
    await Promise.all(endsAfter(start).map(look));
  }
  const candidates = reached[length];
  if (!candidates || candidates.isEmpty) return;

  const places = reached.map(() => new Set<number>());
  for (const [start, end] of groups) {
    const before = places[start];
    if (start > 0 && !before?.size) continue;
    const addPosition = (key: number, field: number, position: number): void => {
      const place = placeOf(key, field, position);
      // A point or comma between digits is a term too.
      if (start > 0 && !before?.has(place - 1) && !before?.has(place - 2)) return;
      if (end === length && !places[end]?.has(place)) collector.add(key, field, 1, '');
      places[end]?.add(place);
    };
    await find(number.slice(start, end), candidates, { add() {}, addPosition });
  }
}
