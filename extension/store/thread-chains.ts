import { grown } from './column-format.ts';
import type { ResidentColumns } from './columns.ts';

/** Links the messages and markers of each thread. Keys are held plus one, so that 0 ends a chain. */
export class ThreadChains {
  private first: Uint32Array<ArrayBuffer>;
  private next: Uint32Array<ArrayBuffer>;

  constructor({ count, flags, thread, threadCount }: ResidentColumns) {
    const first = (this.first = new Uint32Array(threadCount));
    const next = (this.next = new Uint32Array(flags.length));
    for (let key = 0; key < count; key++) {
      if (flags[key] === 0) continue;
      const number = thread[key] ?? 0;
      next[key] = first[number] ?? 0;
      first[number] = key + 1;
    }
  }

  /** In no particular order. */
  keysOf(thread: number): number[] {
    const keys = [];
    for (let entry = this.first[thread]; entry; entry = this.next[entry - 1]) keys.push(entry - 1);
    return keys;
  }

  link(key: number, thread: number): void {
    this.first = grown(this.first, thread + 1);
    this.next = grown(this.next, key + 1);
    this.next[key] = this.first[thread] ?? 0;
    this.first[thread] = key + 1;
  }

  unlink(key: number, thread: number): void {
    const { first, next } = this;
    let [links, at] = [first, thread];
    for (let entry = links[at]; entry && entry !== key + 1; entry = links[at])
      [links, at] = [next, entry - 1];
    links[at] = next[key] ?? 0;
  }
}
