import Dexie, { type Table } from 'dexie';
import type { ProviderKind } from '../../shared/account.ts';
import type { Restraint } from './records.ts';
import type { ActivityEntry, Settings } from './settings.ts';

// docs/storage.md describes these databases. A released version is never edited: add `.version(n + 1)` with an
// upgrade, and keep test/upgrade opening what each earlier version stored.

export interface AccountEntry {
  address: string;
  provider: ProviderKind;
  /** Its database is being deleted. If the browser stops first, the next start finishes the job. */
  removing?: true;
}

export type ProfileDatabase = Dexie & {
  settings: Table<Partial<Settings>, 'settings'>;
  accounts: Table<AccountEntry, string>;
  activity: Table<ActivityEntry, number>;
};

/** Its other tables are reached through `Tables`. */
export type AccountDatabase = Dexie & { restraint: Table<Restraint, 'restraint'> };

// Dexie's query cache serves live queries, which are not used, and would only cost time and memory.
const OPTIONS = { cache: 'disabled', chromeTransactionDurability: 'relaxed' } as const;

export function profileDatabase(): ProfileDatabase {
  const database = new Dexie('mailsill', OPTIONS);
  database.version(1).stores({ settings: '', accounts: 'address', activity: '++' });
  return database as ProfileDatabase;
}

export function accountDatabase(address: string): AccountDatabase {
  const database = new Dexie(`mailsill:${address}`, OPTIONS);
  database.version(1).stores({
    state: '',
    restraint: '',
    columns: '',
    headers: '',
    headerIndex: '',
    contents: '',
    contentIndex: '',
    extracts: '[key+index]',
  });
  return database as AccountDatabase;
}

/** Dexie opens a database of a later version as if it were its own, and writing to that could spoil it. */
export async function openKnownVersion(database: Dexie): Promise<void> {
  const known = database.verno;
  await database.open();
  // Dexie's versions are tenths of IndexedDB's.
  if (database.backendDB().version < (known + 1) * 10) return;
  database.close();
  throw new Error('It was written by a newer release of Mailsill.');
}

export function isDiskFull(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const { name, inner, failures } = error as { name?: string; inner?: unknown; failures?: unknown[] };
  return name === 'QuotaExceededError' || isDiskFull(inner) || (failures ?? []).some(isDiskFull);
}
