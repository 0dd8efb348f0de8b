/**
 * Format 1 to format 2. This part converts the state and the columns, in the one transaction of the upgrade: a stop
 * or a full disk leaves format 1 as it was. `Reindexer` then indexes the rows of mail anew, and packs the headers.
 */
import type { Transaction } from 'dexie';
import {
  CHUNK_LENGTH,
  chunkKey,
  encodeChunk,
  newColumn,
  parentHashOf,
  type ColumnArray,
  type ColumnName,
} from './column-format.ts';
import { isMarker, type AccountState, type MarkerRow } from './records.ts';
import { writeState } from './state-rows.ts';
import type { HeaderRow } from './views.ts';

/** A row of `columns` in format 1 was these arrays, end to end, for 128 keys. */
const OLD_KEYS = 128;
const OLD_LAYOUT = [
  ['receivedAt', Float64Array],
  ['idHash', Float64Array],
  ['threadHash', Float64Array],
  ['senderHash', Float64Array],
  ['domainHash', Float64Array],
  ['rfcHash', Float64Array],
  ['size', Int32Array],
  ['contentSize', Int32Array],
  ['folderSet', Uint32Array],
  ['flags', Uint16Array],
] as const;
const OLD_ROWS_OF_A_CHUNK = CHUNK_LENGTH / OLD_KEYS;

export async function upgradeFrom1(transaction: Transaction): Promise<void> {
  const states = transaction.table<Partial<AccountState>, string>('state');
  const state = (await states.get('state')) as AccountState | undefined;
  if (!state) return;
  const put = (name: ColumnName, chunk: number, values: ColumnArray): Promise<unknown> =>
    transaction.table('chunks').put(encodeChunk(name, chunk, values), chunkKey(name, chunk));
  const threads = new Map<number, number>();
  const numberOf = (hash: number): number => threads.get(hash) ?? threads.set(hash, threads.size).size - 1;
  for (let chunk = 0; chunk * CHUNK_LENGTH < state.count; chunk++) {
    const keys = Array.from({ length: OLD_ROWS_OF_A_CHUNK }, (_, i) => chunk * OLD_ROWS_OF_A_CHUNK + i);
    const columns = joinOldRows(await transaction.table<Uint8Array, number>('columns').bulkGet(keys));
    const puts = columns.map(([name, values]) =>
      name === 'threadHash'
        ? put(
            'thread',
            chunk,
            Uint32Array.from(values, (hash) => hash && numberOf(hash)),
          )
        : put(name, chunk, name === 'receivedAt' ? values.map((time) => Math.round(time) || 0) : values),
    );
    await Promise.all(puts);
    await put('parentHash', chunk, await parentHashes(transaction, chunk));
  }
  const hashes = Float64Array.from(threads.keys());
  for (let start = 0; start < hashes.length; start += CHUNK_LENGTH)
    await put('threadHash', start / CHUNK_LENGTH, hashes.subarray(start, start + CHUNK_LENGTH));
  await states.delete('state');
  const arrivals = { origin: 0, shown: 0, filled: 0 };
  await writeState(states, { ...state, threadCount: threads.size, arrivals });
}

async function parentHashes(transaction: Transaction, chunk: number): Promise<ColumnArray> {
  const [first, hashes] = [chunk * CHUNK_LENGTH, newColumn('parentHash', CHUNK_LENGTH)];
  const headers = transaction.table<string, number>('headers');
  for (const text of await headers
    .where(':id')
    .between(first, first + CHUNK_LENGTH)
    .toArray()) {
    const row = JSON.parse(text) as HeaderRow | MarkerRow;
    if (!isMarker(row)) hashes[row.key - first] = parentHashOf(row.headers);
  }
  return hashes;
}

function joinOldRows(rows: (Uint8Array | undefined)[]): [ColumnName, ColumnArray][] {
  const buffers = rows.map((row) => row?.slice().buffer);
  let offset = 0;
  return OLD_LAYOUT.map(([name, OldArray]) => {
    const values = newColumn(name, CHUNK_LENGTH);
    buffers.forEach(
      (buffer, i) => buffer && values.set(new OldArray(buffer, offset, OLD_KEYS), i * OLD_KEYS),
    );
    offset += OLD_KEYS * OldArray.BYTES_PER_ELEMENT;
    return [name, values];
  });
}
