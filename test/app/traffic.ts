import { serialize } from 'node:v8';
import { vi } from 'vitest';

export interface Traffic {
  rowsRead: number;
  bytesRead: number;
  rowsWritten: number;
  bytesWritten: number;
}

const sizeOf = (value: unknown) => serialize(value).length;

/** Counts what passes IndexedDB's API during `work`. A key, a miss and a row that `count` walks each count as a row. */
export async function trafficOf(work: () => Promise<unknown>): Promise<Traffic> {
  const traffic = { rowsRead: 0, bytesRead: 0, rowsWritten: 0, bytesWritten: 0 };
  const read = (rows: unknown[]) => {
    traffic.rowsRead += Math.max(rows.length, 1);
    for (const row of rows) traffic.bytesRead += sizeOf(row);
  };
  const spies: { mockRestore(): void }[] = [];
  function watch(prototype: any, methods: string[], onSuccess: (result: any, args: unknown[]) => void) {
    for (const method of methods) {
      const original = prototype[method];
      const spy = vi.spyOn(prototype, method).mockImplementation(function (this: unknown, ...args) {
        const request: IDBRequest = original.apply(this, args);
        request.addEventListener('success', () => onSuccess(request.result, args));
        return request;
      });
      spies.push(spy);
    }
  }

  for (const { prototype } of [IDBObjectStore, IDBIndex]) {
    watch(prototype, ['get', 'getKey'], (row) => read([row]));
    watch(prototype, ['getAll', 'getAllKeys', 'getAllRecords'], read);
    watch(prototype, ['openCursor', 'openKeyCursor'], (cursor) => read([cursor?.value]));
    watch(prototype, ['count'], (count) => (traffic.rowsRead += count));
  }
  const write = (_: unknown, [value]: unknown[]) => {
    traffic.rowsWritten++;
    traffic.bytesWritten += sizeOf(value);
  };
  watch(IDBObjectStore.prototype, ['put', 'add'], write);
  watch(IDBCursor.prototype, ['update'], write);
  watch(IDBObjectStore.prototype, ['delete', 'clear'], () => traffic.rowsWritten++);
  watch(IDBCursor.prototype, ['delete'], () => traffic.rowsWritten++);
  try {
    await work();
    return traffic;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}
