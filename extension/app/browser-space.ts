import type { Space } from '../store/disk.ts';
import { systemClock } from '../sync/clock.ts';

const CACHE = 'mailsill';
/** Cache Storage takes only web addresses as keys. Nothing is ever requested from these. */
const RESERVE = 'https://mailsill.invalid/reserve';
const BACKUP = 'https://mailsill.invalid/backup';
/** The most that `getRandomValues` fills at once. */
const PIECE = 65_536;

const read = (key: string): Promise<Response | undefined> => caches.match(key, { cacheName: CACHE });

async function free(): Promise<number> {
  const { quota = Infinity, usage = 0 } = await navigator.storage.estimate();
  return quota - usage;
}

/** Each entry of Cache Storage is a file of its own, which does not share the fate of IndexedDB. */
export const browserSpace: Space = {
  free,
  hasReserve: async () => (await (await caches.open(CACHE)).keys(RESERVE)).length > 0,
  async makeReserve(bytes) {
    // Random, or a file system that compresses would keep no room for it.
    const pieces = Array.from({ length: bytes / PIECE }, () => crypto.getRandomValues(new Uint8Array(PIECE)));
    await (await caches.open(CACHE)).put(RESERVE, new Response(new Blob(pieces)));
  },
  async dropReserve() {
    const before = await free();
    if (!(await (await caches.open(CACHE)).delete(RESERVE))) return false;
    // The file goes a moment later.
    for (let waits = 0; waits < 40 && (await free()) < before + 16 * PIECE; waits++)
      await systemClock.sleep(50);
    return true;
  },
  readBackup: async () => (await (await read(BACKUP))?.text()) ?? null,
  async writeBackup(text) {
    const cache = await caches.open(CACHE);
    await (text === null ? cache.delete(BACKUP) : cache.put(BACKUP, new Response(text)));
  },
};
