import type { BatchEntry, FailedEntry } from '../results.ts';
import type { Room } from './room.ts';

interface Shrinking<Entry> {
  /** The least of an entry that is still of use. */
  least: (entry: Entry) => Entry;
  within: (entry: Entry, room: Room) => Entry;
}

interface Claim<Entry> {
  entry: Entry;
  /** The size of `entry`. */
  whole: number;
  given: Entry | FailedEntry;
  isRefused: boolean;
}

const noRoomFor = ({ requested_id }: BatchEntry): FailedEntry => ({
  requested_id,
  error: { code: 'too_large', message: 'This result has no room left for it.', hint: 'Ask for it again.' },
});

/**
 * Shares the room for a list out evenly among a batch's entries, and passes on what the smaller ones leave. If not
 * all can have their least, the last are refused.
 */
export function shareOut<Entry extends BatchEntry>(
  entries: Entry[],
  room: Room,
  { least, within }: Shrinking<Entry>,
): (Entry | FailedEntry)[] {
  const claims = entries.map((entry): Claim<Entry> => {
    const [whole, smallest] = [room.sizeOf(entry), least(entry)];
    const given = room.sizeOf(smallest) < whole ? smallest : entry;
    return { entry, whole, given, isRefused: false };
  });
  const list = (): (Entry | FailedEntry)[] => claims.map(({ given }) => given);
  for (const claim of claims.slice(1).reverse()) {
    if (room.holds(list())) break;
    if (claim.entry.error || claim.entry.same_thread_as) continue;
    Object.assign(claim, { given: noRoomFor(claim.entry), isRefused: true });
  }
  const wants = ({ whole, given }: Claim<Entry>): number => whole - room.sizeOf(given);
  const open = claims
    .filter((claim) => !claim.isRefused && wants(claim) > 0)
    .sort((a, b) => wants(a) - wants(b));
  let spare = room.size - room.sizeOf(list());
  for (const [place, claim] of open.entries()) {
    const before = room.sizeOf(claim.given);
    const share = room.part(before + spare / (open.length - place));
    const larger = claim.whole <= share.size ? claim.entry : within(claim.entry, share);
    if (share.holds(larger)) claim.given = larger;
    spare -= room.sizeOf(claim.given) - before;
  }
  return list();
}
