import { Flag } from '../search/source.ts';
import { CHUNK_KEYS, COLUMN_NAMES, layOut, type Cells, type ColumnArrays } from './column-chunk.ts';
import { KeyTable } from './key-table.ts';
import type { KeyedColumns } from './views.ts';

/** The numeric columns of one account, in memory, with look-up by id and by thread. */
export class Columns implements KeyedColumns {
  count = 0;
  folderSets: string[][] = [];
  thread = new Uint32Array(0);
  private arrays = layOut(CHUNK_KEYS);
  /** Chains a thread's keys from its `thread` number; 0 ends the chain. */
  private nextInThread = new Uint32Array(0);
  private byId = new KeyTable(this.arrays.idHash);
  private byThread = new KeyTable(this.arrays.threadHash);
  /** Made when it is first needed, since Message-IDs arrive late and change. */
  private byRfcId: KeyTable | null = null;

  get flags(): Uint16Array {
    return this.arrays.flags;
  }
  get receivedAt(): Float64Array {
    return this.arrays.receivedAt;
  }
  get idHash(): Float64Array {
    return this.arrays.idHash;
  }
  get threadHash(): Float64Array {
    return this.arrays.threadHash;
  }
  get senderHash(): Float64Array {
    return this.arrays.senderHash;
  }
  get domainHash(): Float64Array {
    return this.arrays.domainHash;
  }
  get rfcHash(): Float64Array {
    return this.arrays.rfcHash;
  }
  get size(): Int32Array {
    return this.arrays.size;
  }
  get contentSize(): Int32Array {
    return this.arrays.contentSize;
  }
  get folderSet(): Uint32Array {
    return this.arrays.folderSet;
  }

  has(key: number, flag: number): boolean {
    return ((this.flags[key] ?? 0) & flag) !== 0;
  }

  folderIdsOf(key: number): string[] {
    return this.folderSets[this.folderSet[key] ?? 0] ?? [];
  }

  /** The key of a message or marker. */
  keyOf(idHash: number): number | undefined {
    return this.byId.find(idHash);
  }

  /** The key of the first visible message with this Message-ID. Markers and deleted messages have none. */
  keyOfRfcId(rfcHash: number): number | undefined {
    if (!this.byRfcId) {
      this.byRfcId = new KeyTable(this.rfcHash);
      for (let key = 0; key < this.count; key++) if (this.rfcHash[key]) this.byRfcId.add(key);
    }
    return this.byRfcId.find(rfcHash);
  }

  /** The keys of the messages and markers that pass a test. */
  keysWhere(test: (key: number) => boolean): number[] {
    const { flags, count } = this;
    const keys: number[] = [];
    for (let key = 0; key < count; key++) if (flags[key] && test(key)) keys.push(key);
    return keys;
  }

  /** A thread's messages and markers, oldest first. */
  membersOf(threadHash: number): number[] {
    const first = this.byThread.find(threadHash);
    if (first === undefined) return [];
    const keys = [first];
    for (let key = this.nextInThread[first]; key; key = this.nextInThread[key]) keys.push(key);
    const { receivedAt } = this;
    return keys.sort((a, b) => (receivedAt[a] ?? 0) - (receivedAt[b] ?? 0) || a - b);
  }

  threadOf(key: number): number[] {
    return this.membersOf(this.threadHash[key] ?? 0).filter((member) => this.has(member, Flag.visible));
  }

  cellsOf(key: number): Cells {
    const cells = {} as Cells;
    for (const name of COLUMN_NAMES) cells[name] = this.arrays[name][key] ?? 0;
    return cells;
  }

  /** The chunks that would hold these changes. Nothing changes here until they are installed. */
  chunksWith(changes: Map<number, Cells>): Map<number, ColumnArrays> {
    const chunks = new Map<number, ColumnArrays>();
    for (const [key, cells] of changes) {
      const number = Math.floor(key / CHUNK_KEYS);
      let chunk = chunks.get(number);
      if (!chunk) {
        chunks.set(number, (chunk = layOut(CHUNK_KEYS)));
        const start = number * CHUNK_KEYS;
        for (const name of COLUMN_NAMES)
          chunk[name].set(this.arrays[name].subarray(start, start + CHUNK_KEYS));
      }
      for (const name of COLUMN_NAMES) chunk[name][key % CHUNK_KEYS] = cells[name];
    }
    return chunks;
  }

  install(chunks: Map<number, ColumnArrays>, count: number, folderSets: string[][]): void {
    let relink = this.makeRoom(count);
    for (const [number, chunk] of chunks) {
      const start = number * CHUNK_KEYS;
      // A deletion, or a move to another thread, changes a hash that the tables rest on.
      for (let key = start; !relink && key < Math.min(this.count, start + CHUNK_KEYS); key++) {
        relink = chunk.threadHash[key - start] !== this.threadHash[key];
      }
      for (const name of COLUMN_NAMES) this.arrays[name].set(chunk[name], start);
    }
    if (relink || chunks.size) this.byRfcId = null;
    if (relink) this.resetLinks();
    for (let key = relink ? 0 : this.count; key < count; key++) this.link(key);
    this.count = count;
    this.folderSets = folderSets;
  }

  /** Returns whether the links have to be made anew. */
  private makeRoom(count: number): boolean {
    let capacity = this.flags.length;
    while (capacity < count) capacity *= 2;
    if (capacity > this.flags.length) {
      const larger = layOut(capacity);
      for (const name of COLUMN_NAMES) larger[name].set(this.arrays[name]);
      this.arrays = larger;
    }
    return this.thread.length !== capacity;
  }

  private resetLinks(): void {
    this.thread = new Uint32Array(this.flags.length);
    this.nextInThread = new Uint32Array(this.flags.length);
    this.byId = new KeyTable(this.idHash);
    this.byThread = new KeyTable(this.threadHash);
  }

  private link(key: number): void {
    if (!this.flags[key]) return;
    this.byId.add(key);
    const first = (this.thread[key] = this.byThread.add(key));
    if (first === key) return;
    this.nextInThread[key] = this.nextInThread[first] ?? 0;
    this.nextInThread[first] = key;
  }
}
