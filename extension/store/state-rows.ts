/** The account's state has a row for each of its fields, so that a commit writes only those that it changes. */
import type { Table } from 'dexie';
import { freshSync, type AccountState } from './records.ts';
import type { AccountPolicy } from './settings.ts';

export type StateTable = Table<Partial<AccountState>, string>;

export function firstState(policy: AccountPolicy, now: number): AccountState {
  return {
    policy,
    unsettled: null,
    folders: [],
    hiddenFolders: {},
    purgeDue: false,
    folderSets: [[]],
    count: 0,
    threadCount: 0,
    arrivals: { origin: now, shown: 0, amended: 0, filled: 0 },
    sync: freshSync(now),
  };
}

export async function readState(table: StateTable): Promise<AccountState | null> {
  const rows = await table.toArray();
  return rows.length > 0 ? (Object.assign({}, ...rows) as AccountState) : null;
}

export function writeState(table: StateTable, state: AccountState, before?: AccountState): Promise<unknown> {
  const names = (Object.keys(state) as (keyof AccountState)[]).filter(
    (name) => state[name] !== before?.[name],
  );
  return table.bulkPut(
    names.map((name) => ({ [name]: state[name] })),
    names,
  );
}
