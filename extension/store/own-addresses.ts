import { KeySet } from '../text-index/key-set.ts';
import type { AccountCache } from './account-cache.ts';
import { Flag } from './flags.ts';
import { isMarker } from './records.ts';

const known = new WeakMap<AccountCache, { revision: number; sent: KeySet; addresses: string[] }>();

/** The account's address and every sender in its Sent folder, in lower case. Only within a read. */
export async function ownAddresses(cache: AccountCache): Promise<string[]> {
  const { columns, state } = cache;
  const { revision } = columns.log;
  const folderId = state.folders.find((folder) => folder.role === 'sent')?.id;
  if (folderId === undefined) return [cache.address];
  const before = known.get(cache);
  const bearsOnSent = (key: number): boolean =>
    before?.sent.has(key) === true || columns.folderIdsOf(key).includes(folderId);
  if (before && columns.changedSince(before.revision)?.keys().some(bearsOnSent) === false) {
    before.revision = revision;
    return before.addresses;
  }
  const senderHash = await columns.load('senderHash');
  const keys = columns.zones.select({ folderId, among: columns.keysWith(Flag.visible) });
  const onePerSender = new Map(keys.map((key) => [senderHash[key], key]));
  const senders = (await cache.rows([...onePerSender.values()])).flatMap((row) =>
    !row || isMarker(row) ? [] : row.headers.from?.email.toLowerCase() || [],
  );
  const addresses = [...new Set([cache.address, ...senders.sort()])];
  known.set(cache, { revision, sent: KeySet.of(keys), addresses });
  return addresses;
}
