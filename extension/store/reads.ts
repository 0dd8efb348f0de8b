import type { Table } from 'dexie';
import type { AccountDatabase } from './schema.ts';

/** So many neighbouring keys are read as a range, which costs about as much as two single reads. */
const SHORTEST_RANGE = 3;

type KeyedTable<Value = unknown> = Table<Value, number>;

/** The keys that are wanted of one table, and how their rows are handed over. */
interface TableRead {
  keys: Set<number>;
  promise: Promise<Map<number, unknown>>;
  resolve: (rows: Map<number, unknown>) => void;
  reject: (error: unknown) => void;
}

/** Reads by key. All that is asked for in one turn shares a transaction, since each costs as much as several rows. */
export class Reads {
  private readonly pending = new Map<KeyedTable, TableRead>();

  constructor(private readonly database: AccountDatabase) {}

  /** In the order asked; undefined where there is no row. */
  async get<Value>(table: KeyedTable<Value>, keys: number[]): Promise<(Value | undefined)[]> {
    if (keys.length === 0) return [];
    const { pending } = this;
    if (pending.size === 0) queueMicrotask(() => this.start());
    const read = pending.get(table as KeyedTable) ?? newRead();
    pending.set(table as KeyedTable, read);
    for (const key of keys) read.keys.add(key);
    const rows = await read.promise;
    return keys.map((key) => rows.get(key) as Value | undefined);
  }

  /** Each table's rows are handed over as they come, to be worked on while the browser reads the next. */
  private start(): void {
    const reads = [...this.pending];
    this.pending.clear();
    const readAll = (): Promise<unknown> =>
      Promise.all(reads.map(([table, { keys, resolve }]) => readKeys(table, keys).then(resolve)));
    const tables = reads.map(([table]) => table);
    this.database.transaction('r', tables, readAll).catch((error: unknown) => {
      for (const [, { reject }] of reads) reject(error);
    });
  }
}

function newRead(): TableRead {
  const read = { keys: new Set<number>() } as TableRead;
  read.promise = new Promise((resolve, reject) => Object.assign(read, { resolve, reject }));
  return read;
}

function readKeys(table: KeyedTable, keys: Set<number>): Promise<Map<number, unknown>> {
  const found = new Map<number, unknown>();
  const note = (some: number[], rows: unknown[]): void => some.forEach((key, i) => found.set(key, rows[i]));
  const readEach = (some: number[]): Promise<void> => table.bulkGet(some).then((rows) => note(some, rows));
  // A range gives no keys, so where it has a gap, its rows have to be asked for singly after all.
  const readRange = (some: number[]): Promise<void> =>
    table
      .where(':id')
      .between(some[0], some.at(-1), true, true)
      .toArray()
      .then((rows) => (rows.length === some.length ? note(some, rows) : readEach(some)));
  const stretches = stretchesOf(keys);
  const singles = stretches.filter(({ length }) => length < SHORTEST_RANGE).flat();
  const ranges = stretches.filter(({ length }) => length >= SHORTEST_RANGE);
  return Promise.all([singles.length > 0 && readEach(singles), ...ranges.map(readRange)]).then(() => found);
}

function stretchesOf(keys: Set<number>): number[][] {
  const stretches: number[][] = [];
  for (const key of [...keys].sort((a, b) => a - b)) {
    if (keys.has(key - 1)) stretches.at(-1)?.push(key);
    else stretches.push([key]);
  }
  return stretches;
}
