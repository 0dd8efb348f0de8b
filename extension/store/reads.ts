import type { Table } from 'dexie';
import type { AccountDatabase } from './schema.ts';

/** So many neighbouring keys are read as a range, which costs about as much as two single reads. */
const SHORTEST_RANGE = 3;

type KeyedTable<Value = unknown> = Table<Value, number>;

interface PendingReads {
  wanted: Map<KeyedTable, Set<number>>;
  found: Promise<Map<KeyedTable, Map<number, unknown>>>;
}

/** Reads by key. All that is asked for in one turn shares a transaction, since each costs as much as several rows. */
export class Reads {
  private pending: PendingReads | null = null;

  constructor(private readonly database: AccountDatabase) {}

  /** In the order asked; undefined where there is no row. */
  async get<Value>(table: KeyedTable<Value>, keys: number[]): Promise<(Value | undefined)[]> {
    if (keys.length === 0) return [];
    const { wanted, found } = (this.pending ??= this.start());
    const all = wanted.get(table as KeyedTable) ?? new Set();
    for (const key of keys) all.add(key);
    wanted.set(table as KeyedTable, all);
    const rows = (await found).get(table as KeyedTable);
    return keys.map((key) => rows?.get(key) as Value | undefined);
  }

  private start(): PendingReads {
    const wanted: PendingReads['wanted'] = new Map();
    const found = Promise.resolve().then(async () => {
      this.pending = null;
      const tables = [...wanted.keys()];
      const rows = await this.database.transaction('r', tables, () =>
        Promise.all([...wanted].map(([table, keys]) => readKeys(table, keys))),
      );
      return new Map(tables.map((table, i) => [table, rows[i] ?? new Map<number, unknown>()]));
    });
    return { wanted, found };
  }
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
  for (const key of new Float64Array(keys).sort()) {
    if (keys.has(key - 1)) stretches.at(-1)?.push(key);
    else stretches.push([key]);
  }
  return stretches;
}
