import type { AccountRecord, FoldersResult } from '../results.ts';
import { longestList } from './headers.ts';
import type { Fitting } from './room.ts';

type Folders = AccountRecord['folders'];

/** The order of a list that is given in parts: folders with a role, and then one level after another. */
function byImportance(folders: Folders): Folders {
  const rank = ({ role, path }: Folders[number]): number => (role ? 0 : path.split('/').length);
  return folders.toSorted((a, b) => rank(a) - rank(b));
}

/** Keeps `count` folders of each account from `start` on. */
export function withFolders(
  { accounts, ...envelope }: FoldersResult,
  start: number,
  count: number,
): FoldersResult {
  const shown = accounts.map(({ folders: all, folders_omitted = 0, ...account }): AccountRecord => {
    const folders = byImportance(all).slice(start, start + count);
    return {
      ...account,
      folders_omitted: folders_omitted + all.length - folders.length || undefined,
      folders,
    };
  });
  return { ...envelope, folders_omitted: foldersOmitted(shown), accounts: shown };
}

export const foldersOmitted = (accounts: AccountRecord[]): number | undefined =>
  accounts.reduce((sum, { folders_omitted = 0 }) => sum + folders_omitted, 0) || undefined;

export function shrinkFolders(
  result: FoldersResult,
  { room, args }: Fitting<{ list_offset: number }, FoldersResult>,
): FoldersResult {
  const first = (count: number): FoldersResult => {
    const { accounts, ...envelope } = withFolders(result, 0, count);
    return { ...envelope, next_list_offset: args.list_offset + count, accounts };
  };
  return first(room.largest(1, Math.max(...result.accounts.map(longestList)) - 1, first));
}
