import {
  CHUNK_LENGTH,
  chunkKey,
  chunkRange,
  COLUMN_NAMES,
  COLUMNS,
  decodeChunk,
  encodeChunk,
  grown,
  newColumn,
  type ColumnArray,
  type ColumnArrays,
  type ColumnName,
} from './column-format.ts';
import { DamagedCache } from './failures.ts';
import type { AccountDatabase } from './schema.ts';

/** The journal is folded into the chunks when it has this many values, or, in an idle cache, this many rows. */
const MOST_VALUES = 30_000;
const MOST_IDLE_ROWS = 64;

/** What one commit changes in the columns: triples of a column's id, a place in it, and the new value. */
export type JournalRow = Float64Array;

export function eachValue(
  row: JournalRow,
  visit: (name: ColumnName, at: number, value: number) => void,
): void {
  for (let i = 0; i < row.length; i += 3) {
    const name = COLUMN_NAMES[row[i] ?? 0];
    if (name) visit(name, row[i + 1] ?? 0, row[i + 2] ?? 0);
  }
}

export const tripleOf = (name: ColumnName, at: number, value: number): [number, number, number] => [
  COLUMNS[name].id,
  at,
  value,
];

/**
 * The columns on the disk: chunks, and a journal of the changes since they were written. A commit adds one row to
 * the journal, however many chunks it touches.
 */
export class ColumnStore {
  /** A chunk could not be read. */
  isDamaged = false;

  private constructor(
    private readonly database: AccountDatabase,
    private journal: JournalRow[],
  ) {}

  static async open(database: AccountDatabase): Promise<ColumnStore> {
    const journal = await database.journal.toArray();
    if (!journal.every(({ length }) => length > 0 && length % 3 === 0)) throw new DamagedCache();
    return new ColumnStore(database, journal);
  }

  get isJournalFull(): boolean {
    return this.journal.reduce((sum, row) => sum + row.length / 3, 0) >= MOST_VALUES;
  }

  get isJournalLong(): boolean {
    return this.journal.length >= MOST_IDLE_ROWS;
  }

  /** `use` is given the column as it stands at that very moment, so that it misses no commit. */
  async read<Name extends ColumnName>(
    name: Name,
    length: () => number,
    use: (column: ColumnArrays[Name]) => void,
  ): Promise<void> {
    const { journal } = this;
    const chunks = await this.database.chunks
      .where(':id')
      .between(...chunkRange(name))
      .toArray();
    if (journal !== this.journal) return this.read(name, length, use);
    const column = grown(newColumn(name, 0), length() + 1);
    for (const chunk of chunks) this.decode(name, chunk, column);
    for (const row of journal) eachValue(row, (of, at, value) => of === name && (column[at] = value));
    use(column);
  }

  /** Within a commit's transaction. */
  write(row: JournalRow): Promise<unknown> {
    return this.database.journal.put(row, this.journal.length);
  }

  /** Once that transaction has committed. */
  written(row: JournalRow): void {
    this.journal.push(row);
  }

  /** Writes the journal's values into their chunks, and empties it. Nothing may commit meanwhile. */
  async foldJournal(): Promise<void> {
    const { database, journal } = this;
    if (journal.length === 0) return;
    const touched = new Map<number, { name: ColumnName; chunk: number; changes: number[] }>();
    for (const row of journal) {
      eachValue(row, (name, at, value) => {
        const chunk = Math.floor(at / CHUNK_LENGTH);
        let entry = touched.get(chunkKey(name, chunk));
        if (!entry) touched.set(chunkKey(name, chunk), (entry = { name, chunk, changes: [] }));
        entry.changes.push(at % CHUNK_LENGTH, value);
      });
    }
    const keys = [...touched.keys()];
    const stored = await database.chunks.bulkGet(keys);
    const chunks = [...touched.values()].map(({ name, chunk, changes }, i) => {
      const values: ColumnArray = newColumn(name, CHUNK_LENGTH);
      if (stored[i]) this.decode(name, stored[i], values, chunk);
      for (let at = 0; at < changes.length; at += 2) values[changes[at] ?? 0] = changes[at + 1] ?? 0;
      return encodeChunk(name, chunk, values);
    });
    await database.transaction('rw', ['chunks', 'journal'], () =>
      Promise.all([database.chunks.bulkPut(chunks, keys), database.journal.clear()]),
    );
    this.journal = [];
  }

  /** Puts these columns in place of all that is stored, in one transaction with `also`. */
  async replace(arrays: ColumnArrays, also: () => Promise<unknown>[]): Promise<void> {
    const { database } = this;
    const chunks = new Map<number, Uint8Array>();
    for (const name of COLUMN_NAMES) {
      for (let chunk = 0; chunk * CHUNK_LENGTH < arrays[name].length; chunk++) {
        const values = arrays[name].subarray(chunk * CHUNK_LENGTH, (chunk + 1) * CHUNK_LENGTH);
        chunks.set(chunkKey(name, chunk), encodeChunk(name, chunk, values));
      }
    }
    await database.transaction('rw', database.tables, () =>
      Promise.all([
        database.journal.clear(),
        database.chunks.clear(),
        database.chunks.bulkPut([...chunks.values()], [...chunks.keys()]),
        ...also(),
      ]),
    );
    this.journal = [];
  }

  private decode(...chunk: Parameters<typeof decodeChunk>): void {
    try {
      decodeChunk(...chunk);
    } catch (error) {
      this.isDamaged = true;
      throw error;
    }
  }
}
