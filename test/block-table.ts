import type { BlockTable, IndexChange } from '../extension/search/source.ts';

/** A table for an index, in memory. */
export class MemoryTable implements BlockTable {
  readonly blocks = new Map<number, Uint8Array>();

  async getMany(keys: number[]) {
    return keys.map((key) => this.blocks.get(key));
  }

  async getRange(first: number, last: number) {
    const inRange = [...this.blocks].filter(([key]) => key >= first && key <= last);
    return inRange.sort(([a], [b]) => a - b).map(([, block]) => block);
  }

  commit({ writes, apply }: IndexChange) {
    for (const [first, last] of writes.deletes) {
      for (const key of this.blocks.keys()) if (key >= first && key <= last) this.blocks.delete(key);
    }
    for (const [key, block] of writes.puts) this.blocks.set(key, block);
    apply();
  }
}
