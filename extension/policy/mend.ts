import type { AccountCache } from '../store/account-cache.ts';
import type { Batch } from '../store/batch.ts';
import { Flag } from '../store/flags.ts';
import { freshSync } from '../store/records.ts';
import { updatePending } from './mode.ts';

/** Has a body that could not be read fetched again. A mask or the index may have passed over it meanwhile. */
export function forgetBody(batch: Batch, key: number): void {
  if (!batch.has(key, Flag.bodyStored)) return;
  batch.dropContent(key);
  updatePending(batch, key);
  batch.purge(key);
}

/**
 * Forgets the rows that are damaged, so that sync fetches them again. A header is the only place with the webmail's
 * id, so losing one starts the listing over: `onRelisting` is then called, before any other write.
 */
export function mendRows(cache: AccountCache, now: number, onRelisting: () => void): Promise<void> {
  return cache.write(async (writer) => {
    const keys = [...cache.suspects];
    const rows = await cache.rows(keys);
    const batch = writer.newBatch();
    const { state } = batch;
    const lostMarkers: number[] = [];
    keys.forEach((key, i) => {
      if (rows[i] || !batch.has(key, Flag.visible | Flag.marker)) return forgetBody(batch, key);
      if (batch.has(key, Flag.marker)) lostMarkers.push(cache.columns.idHash[key] ?? 0);
      batch.purge(key);
      batch.remove(key);
      state.sync = freshSync(now);
    });
    if (lostMarkers.length > 0) state.lostMarkers = [...(state.lostMarkers ?? []), ...lostMarkers];
    const relists = state.sync !== cache.state.sync;
    if (batch.cells.size > 0) await writer.commit(batch);
    for (const key of keys) cache.suspects.delete(key);
    if (relists) onRelisting();
  });
}
