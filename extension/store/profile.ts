import { accountDatabase, profileDatabase, type AccountEntry, type ProfileDatabase } from './schema.ts';
import { DEFAULT_SETTINGS, type ActivityEntry, type Settings } from './settings.ts';

export const MAX_ACTIVITY_ENTRIES = 5000;

/** What is stored apart from mail: the settings, the list of accounts and the activity log. */
export class Profile {
  private constructor(
    private readonly database: ProfileDatabase,
    public settings: Settings,
  ) {}

  static async open(): Promise<Profile> {
    const database = profileDatabase();
    return new Profile(database, { ...DEFAULT_SETTINGS, ...(await database.settings.get('settings')) });
  }

  /** The change holds at once, so that a pause works even when the disk is full. */
  async updateSettings(change: Partial<Settings>): Promise<void> {
    const { settings } = this.database;
    this.settings = { ...this.settings, ...change };
    // Only what the person set is stored, so that a later release can improve the other defaults.
    await this.database.transaction('rw', settings, async () => {
      await settings.put({ ...(await settings.get('settings')), ...change }, 'settings');
    });
  }

  async accounts(): Promise<AccountEntry[]> {
    const entries = await this.database.accounts.toArray();
    for (const entry of entries) if (entry.removing) await this.removeAccount(entry);
    return entries.filter((entry) => !entry.removing);
  }

  async addAccount(entry: AccountEntry): Promise<void> {
    await this.database.accounts.put(entry);
  }

  async removeAccount(entry: AccountEntry): Promise<void> {
    await this.database.accounts.put({ ...entry, removing: true });
    await accountDatabase(entry.address).delete();
    await this.database.accounts.delete(entry.address);
  }

  async appendActivity(entries: ActivityEntry[]): Promise<void> {
    const { activity } = this.database;
    await this.database.transaction('rw', activity, async () => {
      const newest = await activity.bulkAdd(entries);
      await activity
        .where(':id')
        .belowOrEqual(newest - MAX_ACTIVITY_ENTRIES)
        .delete();
    });
  }

  /** Newest first. */
  activity(limit: number): Promise<ActivityEntry[]> {
    return this.database.activity.reverse().limit(limit).toArray();
  }

  async deleteActivity(matches: (entry: ActivityEntry) => boolean): Promise<void> {
    await this.database.activity.filter(matches).delete();
  }

  close(): void {
    this.database.close();
  }
}
