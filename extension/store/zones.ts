import type { KeySet } from '../text-index/key-set.ts';
import type { ResidentColumns } from './columns.ts';

const ZONE_KEYS = 1024;

interface Zone {
  start: number;
  oldest: number;
  newest: number;
  folderSets: Set<number>;
}

/** Which messages and markers are wanted. Both times are left out. */
export interface KeySelection {
  after?: number;
  before?: number;
  folderId?: string;
  among?: KeySet;
  passes?: (key: number) => boolean;
  limit?: number;
}

/**
 * The dates and folders that each run of 1,024 keys has ever held. Mail is stored roughly in the order of its dates,
 * so a question about a time or a folder has to look at few of the runs.
 */
export class Zones {
  private readonly zones: Zone[] = [];

  constructor(private readonly columns: ResidentColumns) {
    for (let start = 0; start < columns.count; start += ZONE_KEYS)
      this.note(start, Math.min(start + ZONE_KEYS, columns.count));
  }

  /** Takes in the present values of keys that lie in one zone. */
  note(start: number, end = start + 1): void {
    const { flags, receivedAt, folderSet } = this.columns;
    const { zones } = this;
    while (zones.length * ZONE_KEYS <= start)
      zones.push({
        start: zones.length * ZONE_KEYS,
        oldest: Infinity,
        newest: -Infinity,
        folderSets: new Set(),
      });
    const zone = zones[Math.floor(start / ZONE_KEYS)];
    for (let key = start, lastSet = -1; zone && key < end; key++) {
      if (flags[key] === 0) continue;
      const time = receivedAt[key] ?? 0;
      if (time < zone.oldest) zone.oldest = time;
      if (time > zone.newest) zone.newest = time;
      if (folderSet[key] !== lastSet) zone.folderSets.add((lastSet = folderSet[key] ?? 0));
    }
  }

  /** Newest first. */
  select(selection: KeySelection): number[] {
    const { after = -Infinity, before = Infinity, folderId, among, passes, limit = Infinity } = selection;
    const { count, flags, receivedAt, folderSet, folderSets } = this.columns;
    const timeOf = (key: number): number => receivedAt[key] ?? 0;
    const inFolder = (set: number): boolean =>
      folderId === undefined || folderSets[set]?.includes(folderId) === true;
    const newestFirst = (keys: number[]): number[] =>
      keys.sort((a, b) => timeOf(b) - timeOf(a) || b - a).slice(0, limit);
    const zones = this.zones
      .filter(({ oldest, newest }) => newest > after && oldest < before)
      .filter(({ start }) => !among || among.next(start, start + ZONE_KEYS) >= 0)
      .filter((zone) => folderId === undefined || [...zone.folderSets].some(inFolder))
      .sort((a, b) => b.newest - a.newest);
    let found: number[] = [];
    let floor = -Infinity;
    for (const { start, newest } of zones) {
      if (newest < floor) break;
      for (let key = start, end = Math.min(start + ZONE_KEYS, count); key < end; key++) {
        const time = timeOf(key);
        if (flags[key] === 0 || time <= after || time >= before || time < floor) continue;
        if ((among?.has(key) ?? true) && inFolder(folderSet[key] ?? 0) && (passes?.(key) ?? true))
          found.push(key);
      }
      if (found.length < limit) continue;
      found = newestFirst(found);
      floor = timeOf(found.at(-1) ?? 0);
    }
    return newestFirst(found);
  }

  /** Takes the keys that were received before `time` out of the set. */
  keepSince(keys: KeySet, time: number): KeySet {
    const { receivedAt } = this.columns;
    const isSince = (key: number): boolean => (receivedAt[key] ?? 0) >= time;
    for (const { start, oldest, newest } of this.zones) {
      if (newest < time) keys.clear(start, start + ZONE_KEYS);
      else if (oldest < time) keys.keep(isSince, start, start + ZONE_KEYS);
    }
    return keys;
  }
}
