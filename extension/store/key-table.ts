const FULLEST = 0.75;

/** Finds the first place of a hash in a column. Unlike a Map, it is quick to fill and takes 8 bytes a place. */
export class KeyTable {
  /** Places plus one, with linear probing. An entry whose hash has changed since is passed over. */
  private slots = new Uint32Array();
  private used = 0;
  /** The hashes that have been met in more than one place. */
  private readonly repeated = new Set<number>();

  /** The column is asked for each time, since it is replaced as it grows. */
  constructor(private readonly column: () => Float64Array) {
    this.fill();
  }

  find(hash: number): number | undefined {
    const entry = hash === 0 ? 0 : this.slots[this.slotOf(this.column(), hash)];
    return entry ? entry - 1 : undefined;
  }

  /** To be called once the column's value at this place has changed from `before`. */
  update(at: number, before: number): void {
    const hashes = this.column();
    if (this.used >= this.slots.length * FULLEST) return this.fill();
    this.add(hashes, at);
    if (this.repeated.has(before)) this.add(hashes, hashes.indexOf(before));
  }

  private fill(): void {
    const hashes = this.column();
    this.slots = new Uint32Array(2 ** Math.ceil(Math.log2(hashes.length * 1.5 + 16)));
    this.used = 0;
    for (let at = 0; at < hashes.length; at++) this.add(hashes, at);
  }

  private add(hashes: Float64Array, at: number): void {
    const hash = hashes[at];
    if (!hash) return;
    const slot = this.slotOf(hashes, hash);
    const entry = this.slots[slot] ?? 0;
    if (entry === 0) this.used++;
    else if (entry !== at + 1) this.repeated.add(hash);
    if (entry === 0 || entry > at) this.slots[slot] = at + 1;
  }

  private slotOf(hashes: Float64Array, hash: number): number {
    const { slots } = this;
    const lastSlot = slots.length - 1;
    for (let slot = hash & lastSlot; ; slot = (slot + 1) & lastSlot) {
      const entry = slots[slot];
      if (!entry || hashes[entry - 1] === hash) return slot;
    }
  }
}
