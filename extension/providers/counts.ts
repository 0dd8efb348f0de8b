/** Compares a webmail's counts with the cache's. Counts only say where to look: they never remove anything. */

/** By how much each of the webmail's counts exceeds the cache's. A name that is missing stands for 0. */
export type CountGap<Name extends string = string> = Partial<Record<Name, number>>;

export function gapBetween<Name extends string>(
  reported: Record<Name, number>,
  cached: (name: Name) => number,
): CountGap<Name> {
  const gap: CountGap<Name> = {};
  for (const name in reported) {
    const difference = reported[name] - cached(name);
    if (difference !== 0) gap[name] = difference;
  }
  return gap;
}

export const isSameGap = (a: CountGap, b: CountGap): boolean =>
  Object.keys({ ...a, ...b }).every((name) => (a[name] ?? 0) === (b[name] ?? 0));

/** The most by which one count differs between two gaps. */
export const widestBetween = (a: CountGap, b: CountGap): number =>
  Math.max(0, ...Object.keys({ ...a, ...b }).map((name) => Math.abs((a[name] ?? 0) - (b[name] ?? 0))));

export const isNoGap = (gap: CountGap): boolean => isSameGap(gap, {});

/**
 * Whether a gap calls for a listing. One that a complete listing has left is `accepted`: it is mail outside the sync
 * window or unreadable, or the webmail counts something else.
 */
export const isNewGap = (gap: CountGap, accepted: CountGap = {}): boolean =>
  !isNoGap(gap) && !isSameGap(gap, accepted);
