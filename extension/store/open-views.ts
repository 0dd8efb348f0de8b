import { Flag } from '../search/source.ts';
import type { AccountCache } from './account-cache.ts';
import { isMarker, type MarkerRow } from './records.ts';
import type { ContentView, HeaderRow, HeaderView } from './views.ts';

const knownOwnAddresses = new WeakMap<AccountCache, { revision: number; addresses: string[] }>();

/** For the length of one `read`. */
export function headerView(cache: AccountCache): HeaderView {
  const { address, provider, tag, columns, state } = cache;
  return {
    address,
    provider,
    tag,
    columns,
    mode: state.policy.mode,
    folders: state.folders.filter((folder) => !Object.hasOwn(state.hiddenFolders, folder.id)),
    headerIndex: cache.indexes.headerIndex,
    headers: (keys) => visibleRows(cache, keys),
    header: async (key) => visible((await cache.rows([key]))[0]),
    countIn: (folderId) => cache.tally.visibleIn.get(folderId) ?? { total: 0, unread: 0 },
    ownAddresses: () => ownAddresses(cache),
  };
}

/** For the length of one `read`. */
export function contentView(cache: AccountCache): ContentView {
  return {
    ...headerView(cache),
    contentIndex: cache.indexes.contentIndex,
    contents: (keys) => cache.contents(keys),
  };
}

async function visibleRows(cache: AccountCache, keys: number[]): Promise<HeaderRow[]> {
  return (await cache.rows(keys)).map(visible);
}

function visible(row: HeaderRow | MarkerRow | undefined): HeaderRow {
  if (!row || isMarker(row)) throw new Error('A listed message is missing from the cache.');
  return row;
}

async function ownAddresses(cache: AccountCache): Promise<string[]> {
  const known = knownOwnAddresses.get(cache);
  if (known?.revision === cache.revision) return known.addresses;
  const { columns, state, revision } = cache;
  const sent = state.folders.find((folder) => folder.role === 'sent')?.id;
  const isSent = columns.folderSets.map((set) => sent !== undefined && set.includes(sent));
  const keys = columns.keysWhere(
    (key) => isSent[columns.folderSet[key] ?? 0] === true && columns.has(key, Flag.visible),
  );
  const onePerSender = new Map(keys.map((key) => [columns.senderHash[key], key]));
  const senders = (await visibleRows(cache, [...onePerSender.values()])).flatMap(
    (row) => row.headers.from?.email.toLowerCase() || [],
  );
  const addresses = [...new Set([cache.address, ...senders])];
  knownOwnAddresses.set(cache, { revision, addresses });
  return addresses;
}
