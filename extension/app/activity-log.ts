import { accountTag } from '../../shared/ids.ts';
import type { Profile } from '../store/profile.ts';
import type { ActivityEntry } from '../store/settings.ts';

/** Entries are written together shortly after their calls, so that no answer waits for the disk. */
const WRITE_DELAY_MS = 1000;

export class ActivityLog {
  private unwritten: ActivityEntry[] = [];

  constructor(private readonly profile: Profile) {}

  record(entry: ActivityEntry): void {
    if (this.unwritten.push(entry) === 1) setTimeout(() => void this.write(), WRITE_DELAY_MS);
  }

  /** Newest first. */
  async read(limit: number): Promise<ActivityEntry[]> {
    await this.write();
    return this.profile.activity(limit);
  }

  async clear(): Promise<void> {
    await this.write();
    await this.profile.deleteActivity(() => true);
  }

  /** Removes the entries that name an account, or any of its mail. */
  async forget(address: string): Promise<void> {
    await this.write();
    const marks = [address, `${accountTag(address)}-`];
    await this.profile.deleteActivity((entry) => {
      const text = JSON.stringify([entry.args, entry.messageIds]).toLowerCase();
      return marks.some((mark) => text.includes(mark));
    });
  }

  private async write(): Promise<void> {
    const entries = this.unwritten.splice(0);
    // A full disk is shown as the accounts' state, and must not fail calls that only read.
    if (entries.length) await this.profile.appendActivity(entries).catch(() => undefined);
  }
}
