import type { Space } from './disk.ts';
import type { AccountEntry, ProfileDatabase } from './schema.ts';
import type { Settings } from './settings.ts';

interface Backup {
  settings: Partial<Settings>;
  accounts: AccountEntry[];
}

/**
 * A copy of the settings and the accounts outside IndexedDB, since Chromium deletes all of an extension's databases
 * when it finds one damaged. The copy is either current or absent: an old one could undo a rule or a pause.
 */
export class ProfileBackup {
  constructor(
    private readonly database: ProfileDatabase,
    private readonly space: Space,
  ) {}

  /** Makes a change to the settings or the accounts. */
  async around(change: () => Promise<unknown>): Promise<void> {
    if ((await this.read()) !== null) await this.space.writeBackup(null);
    await change();
    await this.renewIfAbsent();
  }

  /** It never fails. */
  async renewIfAbsent(): Promise<void> {
    const { database } = this;
    try {
      if ((await this.read()) !== null) return;
      const [settings, accounts] = await Promise.all([
        database.settings.get('settings'),
        database.accounts.toArray(),
      ]);
      if (settings) await this.space.writeBackup(JSON.stringify({ settings, accounts } satisfies Backup));
    } catch {
      // Without a backup, the person has to set Mailsill up again, and nothing is shown until then.
    }
  }

  async restoreIfLost(): Promise<void> {
    const { database } = this;
    const backup = (await database.settings.count()) === 0 ? await this.read() : null;
    if (!backup) return;
    await database.transaction('rw', ['settings', 'accounts'], () =>
      Promise.all([
        database.settings.put(backup.settings, 'settings'),
        database.accounts.bulkPut(backup.accounts),
      ]),
    );
  }

  private read(): Promise<Backup | null> {
    return this.space
      .readBackup()
      .then((text) => JSON.parse(text ?? 'null') as Backup | null)
      .catch(() => null);
  }
}
