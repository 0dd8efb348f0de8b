import type { BlockTable, IndexChange } from '../extension/text-index/table.ts';

/** A table for an index, in memory. Like a database, it takes and gives copies. */
export class MemoryTable implements BlockTable {
  readonly blocks = new Map<number, Uint8Array>();
  /** How many more changes get through before the disk is full. */
  room = Infinity;
  /** Runs between the transactions of a flush or a merge. */
  meanwhile = async () => {};
  pagesRead = 0;

  async getMany(keys: number[]) {
    this.pagesRead += keys.length;
    return keys.map((key) => this.blocks.get(key)?.slice());
  }

  async getRange(first: number, last: number) {
    const inRange = [...this.blocks].filter(([key]) => key >= first && key <= last);
    return inRange.sort(([a], [b]) => a - b).map(([, block]) => block.slice());
  }

  async change(prepare: () => IndexChange) {
    await this.meanwhile();
    if (this.room-- <= 0) throw new Error('The disk is full.');
    this.commit(prepare());
  }

  commit({ writes, apply }: IndexChange) {
    if (writes.clears) this.blocks.clear();
    for (const key of writes.deletes) this.blocks.delete(key);
    for (const [key, block] of writes.puts) this.blocks.set(key, block.slice());
    apply();
  }
}
