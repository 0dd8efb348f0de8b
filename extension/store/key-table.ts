/** Finds a key by its value in a column of hashes. Unlike a Map, it is quick to fill at every start. */
export class KeyTable {
  /** Keys plus one, with linear probing; never more than half full. */
  private readonly slots: Uint32Array;

  /** The column's length must be a power of two. */
  constructor(private readonly hashes: Float64Array) {
    this.slots = new Uint32Array(hashes.length * 2);
  }

  find(hash: number): number | undefined {
    const entry = this.slots[this.slotOf(hash)];
    return entry ? entry - 1 : undefined;
  }

  /** Returns the first key that was added with the same hash, which may be this one. */
  add(key: number): number {
    const slot = this.slotOf(this.hashes[key] ?? 0);
    return (this.slots[slot] ||= key + 1) - 1;
  }

  private slotOf(hash: number): number {
    const mask = this.slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const entry = this.slots[slot];
      if (!entry || this.hashes[entry - 1] === hash) return slot;
    }
  }
}
