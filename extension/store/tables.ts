import type Dexie from 'dexie';
import type { BlockTable, BlockWrites } from '../search/source.ts';
import { RowCache } from './row-cache.ts';

// Dexie owns the schema and its upgrades. Mail itself goes through its connection directly: a search reads some
// sixty rows, and a transaction for each table with a promise for each row took as long as the rest of it.

type TableName = 'state' | 'columns' | 'headers' | 'contents' | 'extracts' | IndexName;
type RowTable = 'headers' | 'contents';
export type IndexName = 'headerIndex' | 'contentIndex';

export const MAIL_TABLES: TableName[] = [
  'state',
  'columns',
  'headers',
  'contents',
  'extracts',
  'headerIndex',
  'contentIndex',
];

/** The bulk reads and writes of one account's database. */
export class Tables {
  readonly recent = { headers: new RowCache(), contents: new RowCache() };
  private reading: IDBTransaction | null = null;

  constructor(private readonly database: Dexie) {}

  /** In the order asked; undefined where there is no row. */
  getMany<Value>(table: TableName, keys: IDBValidKey[]): Promise<(Value | undefined)[]> {
    return this.read(table, (store) => keys.map((key) => store.get(key)));
  }

  async getAll<Value>(table: TableName, range?: IDBKeyRange): Promise<Value[]> {
    const [all = []] = await this.read<Value[]>(table, (store) => [store.getAll(range)]);
    return all;
  }

  /** Rows that are stored as JSON text, which is quicker to write and to read than a structured clone. */
  async getRows<Row>(table: RowTable, keys: number[]): Promise<(Row | undefined)[]> {
    const texts = await this.getTexts(table, keys);
    return texts.map((text) => (text === undefined ? undefined : (JSON.parse(text) as Row)));
  }

  async getTexts(table: RowTable, keys: number[]): Promise<(string | undefined)[]> {
    const recent = this.recent[table];
    const texts = keys.map((key) => recent.get(key));
    const missing = keys.filter((_, index) => texts[index] === undefined);
    if (!missing.length) return texts;
    const stored = await this.getMany<string>(table, missing);
    missing.forEach((key, index) => recent.set(key, stored[index]));
    let next = 0;
    return texts.map((text) => text ?? stored[next++]);
  }

  blocks(table: IndexName): BlockTable {
    return {
      getMany: (keys) => this.getMany(table, keys),
      getRange: (first, last) => this.getAll(table, IDBKeyRange.bound(first, last)),
    };
  }

  /** One transaction. Nothing of it stays if `fill` throws or any request fails. */
  async write(
    tables: TableName[],
    fill: (store: (table: TableName) => IDBObjectStore) => void,
  ): Promise<void> {
    const transaction = (await this.connection()).transaction(tables, 'readwrite', { durability: 'relaxed' });
    try {
      fill((table) => transaction.objectStore(table));
    } catch (error) {
      transaction.abort();
      throw error;
    }
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () =>
        reject(transaction.error ?? new Error('The browser ended a write to the cache.'));
    });
  }

  /** Reads that follow on each other share a transaction, for as long as the browser keeps it active. */
  private async read<Value>(
    table: TableName,
    ask: (store: IDBObjectStore) => IDBRequest[],
  ): Promise<Value[]> {
    const connection = await this.connection();
    let requests: IDBRequest[] | undefined;
    try {
      if (this.reading) requests = ask(this.reading.objectStore(table));
    } catch {
      // It is no longer active.
    }
    if (!requests) {
      const transaction = (this.reading = connection.transaction(MAIL_TABLES));
      transaction.oncomplete = () => {
        if (this.reading === transaction) this.reading = null;
      };
      requests = ask(transaction.objectStore(table));
    }
    const last = requests.at(-1);
    if (!last) return [];
    // Requests finish in order, and one that fails takes the later ones with it.
    await new Promise((resolve, reject) => {
      last.onsuccess = resolve;
      last.onerror = () => reject(last.error ?? new Error('The browser ended a read of the cache.'));
    });
    return requests.map((request) => request.result as Value);
  }

  /** The browser can close a connection by itself. Dexie opens it again unless it was closed on purpose. */
  private async connection(): Promise<IDBDatabase> {
    if (!this.database.isOpen()) await this.database.table('state').count();
    return this.database.backendDB();
  }
}

/** Returns the texts that it wrote. */
export function writeRows(store: IDBObjectStore, rows: Map<number, object | null>): Map<number, string> {
  const texts = new Map<number, string>();
  for (const [key, row] of rows) {
    if (row) texts.set(key, JSON.stringify(row));
    else store.delete(key);
  }
  for (const [key, text] of texts) store.put(text, key);
  return texts;
}

export function writeBlocks(store: IDBObjectStore, { deletes, puts }: BlockWrites): void {
  for (const [first, last] of deletes) store.delete(IDBKeyRange.bound(first, last));
  for (const [key, block] of puts) store.put(block, key);
}
