import { Flag } from '../search/source.ts';
import type { Columns } from './columns.ts';

interface FolderCount {
  total: number;
  unread: number;
}

export interface Tally {
  visible: number;
  /** Markers of messages that a rule hides. */
  hidden: number;
  /** Messages that wait for their details. */
  pending: number;
  /** The time of the newest of those that cannot be seen until then. */
  newestWaiting: number | null;
  /** Visible messages that lack some headers. */
  incomplete: number;
  /** By folder id: what agents see, and what the webmail holds. */
  visibleIn: Map<string, FolderCount>;
  allIn: Map<string, FolderCount>;
}

export function tallyOf({ flags, receivedAt, folderSet, folderSets, count }: Columns): Tally {
  const tally: Tally = {
    visible: 0,
    hidden: 0,
    pending: 0,
    newestWaiting: null,
    incomplete: 0,
    visibleIn: new Map(),
    allIn: new Map(),
  };
  // Four counters for each set of folders: unread markers, read markers, unread messages, read messages.
  const counters = new Uint32Array(folderSets.length * 4);
  for (let key = 0; key < count; key++) {
    const bits = flags[key];
    if (!bits) continue;
    const visible = bits & Flag.visible;
    if (bits & Flag.pending) tally.pending++;
    else if (!visible) tally.hidden++;
    if (visible) tally.visible++;
    else if (bits & Flag.pending)
      tally.newestWaiting = Math.max(tally.newestWaiting ?? 0, receivedAt[key] ?? 0);
    if (visible && !(bits & Flag.headersComplete)) tally.incomplete++;
    const counter = (folderSet[key] ?? 0) * 4 + (visible ? 2 : 0) + (bits & Flag.seen ? 1 : 0);
    counters[counter] = (counters[counter] ?? 0) + 1;
  }
  folderSets.forEach((folderIds, set) => {
    const [markersUnread = 0, markersRead = 0, unread = 0, read = 0] = counters.subarray(
      set * 4,
      set * 4 + 4,
    );
    for (const id of folderIds) {
      add(tally.visibleIn, id, unread, read);
      add(tally.allIn, id, unread + markersUnread, read + markersRead);
    }
  });
  return tally;
}

function add(counts: Map<string, FolderCount>, id: string, unread: number, read: number): void {
  const before = counts.get(id) ?? { total: 0, unread: 0 };
  counts.set(id, { total: before.total + unread + read, unread: before.unread + unread });
}
