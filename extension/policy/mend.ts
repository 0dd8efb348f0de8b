import type { AccountCache } from '../store/account-cache.ts';
import { Flag } from '../store/flags.ts';
import { freshSync } from '../store/records.ts';
import { updatePending } from './mode.ts';

/**
 * Forgets the rows that are damaged, so that sync fetches them again. A header is the only place with the webmail's
 * id, so losing one starts the listing over: `onRelisting` is then called, before any other write.
 */
export function mendRows(cache: AccountCache, now: number, onRelisting: () => void): Promise<void> {
  return cache.write(async (writer) => {
    const keys = [...cache.suspects];
    const [rows, contents] = await Promise.all([cache.rows(keys), cache.contents(keys)]);
    const batch = writer.newBatch();
    keys.forEach((key, i) => {
      if (!rows[i] && batch.has(key, Flag.visible | Flag.marker)) {
        batch.remove(key);
        batch.state.sync = freshSync(now);
      } else if (!contents[i] && batch.has(key, Flag.bodyStored)) {
        batch.dropContent(key);
        updatePending(batch, key);
      } else return;
      // A rule or a mask may have passed over it while it could not be read.
      batch.purge(key);
    });
    const relists = batch.state.sync !== cache.state.sync;
    if (batch.cells.size > 0) await writer.commit(batch);
    for (const key of keys) cache.suspects.delete(key);
    if (relists) onRelisting();
  });
}
