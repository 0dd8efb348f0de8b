import { hash53 } from '../../shared/ids.ts';
import { KeySet } from '../text-index/key-set.ts';
import type { AccountCache } from './account-cache.ts';
import { Flag } from './flags.ts';
import { ownAddresses } from './own-addresses.ts';

/** What the person's own mail answers. */
interface Replies {
  /** The hashes of Message-IDs. */
  parents: Set<number>;
  /** Where the headers of a reply, or of the mail before it, are not known: the keys that a thread's order points to. */
  guessed: KeySet;
}

const known = new WeakMap<AccountCache, { revision: number; replies: Promise<Replies> }>();

/** Tells whether the webmail calls a message answered, or the cache holds a reply to it. Only within a read. */
export async function answeredTest(cache: AccountCache): Promise<(key: number) => boolean> {
  const { columns } = cache;
  const { revision } = columns.log;
  let entry = known.get(cache);
  if (entry?.revision !== revision) {
    known.set(cache, (entry = { revision, replies: findReplies(cache) }));
    entry.replies.catch(() => known.delete(cache));
  }
  const [{ parents, guessed }, rfcHash] = await Promise.all([entry.replies, columns.load('rfcHash')]);
  return (key) => columns.has(key, Flag.answered) || guessed.has(key) || parents.has(rfcHash[key] ?? 0);
}

async function findReplies(cache: AccountCache): Promise<Replies> {
  const { columns, state } = cache;
  const [addresses, senderHash, parentHash] = await Promise.all([
    ownAddresses(cache),
    columns.load('senderHash'),
    columns.load('parentHash'),
  ]);
  const own = new Set(addresses.map(hash53));
  // Anyone can write the person's address in From, and such mail ends up as spam.
  const junk = state.folders.find(({ role }) => role === 'junk')?.id ?? '';
  const replies: Replies = { parents: new Set(), guessed: new KeySet() };
  const mine = new KeySet();
  for (const hash of own) {
    for (let key = senderHash.indexOf(hash); key >= 0; key = senderHash.indexOf(hash, key + 1))
      if (!columns.has(key, Flag.draft) && !columns.folderIdsOf(key).includes(junk)) mine.add(key);
  }
  for (const key of mine.keys()) if (parentHash[key]) replies.parents.add(parentHash[key]);
  if (cache.tally.incomplete === 0) return replies;
  const isComplete = (key: number): boolean => columns.has(key, Flag.headersComplete);
  for (const key of new Map(Array.from(mine.keys(), (key) => [columns.thread[key], key])).values()) {
    const members = columns.threadOf(key).filter((member) => !columns.has(member, Flag.draft));
    members.forEach((member, i) => {
      const next = members[i + 1] ?? -1;
      if (!mine.has(member) && mine.has(next) && !(isComplete(member) && isComplete(next)))
        replies.guessed.add(member);
    });
  }
  return replies;
}
