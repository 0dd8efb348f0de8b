import type { ResidentColumns } from './columns.ts';
import type { ThreadChains } from './thread-chains.ts';

/** Counts of threads, markers included. They are taken when first asked for, and then follow each commit. */
export class ThreadTally {
  /** Threads by the folder sets of their messages: one set's number, or several with commas between them. */
  private readonly bySets = new Map<number | string, number>();
  private byFolder: Map<string, number> | null = null;

  constructor(
    private readonly columns: ResidentColumns,
    private readonly chains: ThreadChains,
  ) {
    for (let thread = 0; thread < columns.threadCount; thread++) this.add(thread, 1);
  }

  /** Counts a thread in as it now stands, or with -1, out. */
  add(thread: number, step: 1 | -1): void {
    const { folderSet } = this.columns;
    const sets = this.chains.keysOf(thread).map((key) => folderSet[key] ?? 0);
    const [first] = sets;
    if (first === undefined) return;
    const name = sets.every((set) => set === first) ? first : [...new Set(sets)].sort().join();
    const count = (this.bySets.get(name) ?? 0) + step;
    if (count === 0) this.bySets.delete(name);
    else this.bySets.set(name, count);
    this.byFolder = null;
  }

  /** The threads that have a message in the folder. */
  countIn(folderId: string): number {
    if (!this.byFolder) {
      this.byFolder = new Map();
      for (const [name, count] of this.bySets)
        for (const id of new Set(this.setsOf(name).flat()))
          this.byFolder.set(id, (this.byFolder.get(id) ?? 0) + count);
    }
    return this.byFolder.get(folderId) ?? 0;
  }

  /** The threads that have a message in none of these folders. */
  countOutside(folderIds: string[]): number {
    let threads = 0;
    for (const [name, count] of this.bySets)
      if (this.setsOf(name).some((set) => !set.some((id) => folderIds.includes(id)))) threads += count;
    return threads;
  }

  private setsOf(name: number | string): string[][] {
    return String(name)
      .split(',')
      .map((number) => this.columns.folderSets[Number(number)] ?? []);
  }
}
