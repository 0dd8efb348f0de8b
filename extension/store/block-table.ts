import type { Table } from 'dexie';
import type { BlockTable, BlockWrites } from '../search/source.ts';

type Blocks = Table<Uint8Array, number>;

export function blockTable(table: Blocks): BlockTable {
  return {
    getMany: (keys) => table.bulkGet(keys),
    getRange: (first, last) => table.where(':id').between(first, last, true, true).toArray(),
  };
}

/** Queues the writes in the current transaction, in order. */
export function writeBlocks(table: Blocks, { deletes, puts }: BlockWrites): Promise<unknown>[] {
  return [
    ...deletes.map(([first, last]) => table.where(':id').between(first, last, true, true).delete()),
    table.bulkPut(
      puts.map(([, block]) => block),
      puts.map(([key]) => key),
    ),
  ];
}
