import Dexie from 'dexie';
import { storedRows } from '../app/stored.ts';

function toJson(_: string, value: unknown) {
  if (value instanceof Float64Array) return { float64: [...value] };
  return value instanceof Uint8Array ? { base64: Buffer.from(value).toString('base64') } : value;
}

export function fromJson(_: string, value: any) {
  if (Array.isArray(value?.float64)) return new Float64Array(value.float64);
  return typeof value?.base64 === 'string' ? new Uint8Array(Buffer.from(value.base64, 'base64')) : value;
}

/** Every database as IndexedDB holds it: version, stores and rows. It knows nothing of Mailsill's schema. */
export async function dumpDatabases() {
  const databases = [];
  for (const [name, rows] of Object.entries(await storedRows())) {
    const database = await new Dexie(name).open();
    const stores = Object.fromEntries(
      database.tables.map(({ name, schema }) => [
        name,
        [schema.primKey, ...schema.indexes].map(({ src }) => src).join(),
      ]),
    );
    databases.push({ name, version: database.verno, stores, rows });
    database.close();
  }
  return JSON.parse(JSON.stringify(databases, toJson));
}

export async function restoreDatabases(databases: any[]) {
  for (const { name, version, stores, rows } of databases) {
    const database = new Dexie(name);
    database.version(version).stores(stores);
    for (const table of database.tables) {
      for (const [key, row] of rows[table.name])
        await table.put(row, table.schema.primKey.keyPath ? undefined : key);
    }
    database.close();
  }
}
