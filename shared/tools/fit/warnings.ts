import type { Room } from './room.ts';

/** Keeps the last. A search can have one for each word of its query, and those about the accounts follow them. */
export function warningsWithin(warnings: string[], room: Room): string[] {
  if (room.holds(warnings)) return warnings;
  const last = (count: number): string[] => [
    `${warnings.length - count} warnings are left out for lack of room.`,
    ...warnings.slice(warnings.length - count),
  ];
  return last(room.largest(0, warnings.length - 1, last));
}
