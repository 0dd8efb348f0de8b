import type { Space } from '../../extension/store/disk.ts';

/** A disk's room as a number, which a test can set. What IndexedDB holds is not counted. */
export class CountedSpace implements Space {
  room = Infinity;
  reserve = 0;
  backup: string | null = null;

  free = async () => this.room - this.reserve;
  hasReserve = async () => this.reserve > 0;
  makeReserve = async (bytes: number) => void (this.reserve = bytes);
  readBackup = async () => this.backup;
  writeBackup = async (text: string | null) => void (this.backup = text);
  dropReserve = async () => {
    const had = this.reserve > 0;
    this.reserve = 0;
    return had;
  };
}
