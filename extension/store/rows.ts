import { LRUCache } from 'lru-cache';
import type { Batch } from './batch.ts';
import type { Reads } from './reads.ts';
import type { MarkerRow } from './records.ts';
import type { AccountDatabase } from './schema.ts';
import type { ContentRow, HeaderRow } from './views.ts';

const RECENT_HEADER_CHARACTERS = 500_000;

const parsed = <Row>(texts: (string | undefined)[]): (Row | undefined)[] =>
  texts.map((text) => (text === undefined ? undefined : (JSON.parse(text) as Row)));

/** The rows of headers and contents. They are JSON text, which is quicker to write and to read than a structured clone. */
export class Rows {
  /** Sync reads a header again when its details come, and an agent when it opens what it has found. */
  private readonly recent = new LRUCache<number, string>({
    maxSize: RECENT_HEADER_CHARACTERS,
    sizeCalculation: (text) => text.length,
  });
  private commits = 0;

  constructor(
    private readonly database: AccountDatabase,
    private readonly reads: Reads,
  ) {}

  /** In the order asked; undefined where there is no row. */
  async headers(keys: number[]): Promise<(HeaderRow | MarkerRow | undefined)[]> {
    const { recent, commits } = this;
    const texts = keys.map((key) => recent.get(key));
    const missing = keys.filter((_, i) => texts[i] === undefined);
    if (missing.length === 0) return parsed(texts);
    const stored = await this.reads.get(this.database.headers, missing);
    if (commits === this.commits) missing.forEach((key, i) => recent.set(key, stored[i]));
    let next = 0;
    return parsed(texts.map((text) => text ?? stored[next++]));
  }

  async contents(keys: number[]): Promise<(ContentRow | undefined)[]> {
    return parsed(await this.reads.get(this.database.contents, keys));
  }

  /** Within a commit's transaction. */
  write(batch: Batch): Promise<unknown>[] {
    const { headers, contents, extracts } = this.database;
    const writes: Promise<unknown>[] = [];
    for (const [table, rows] of [
      [headers, batch.headers],
      [contents, batch.contents],
    ] as const) {
      const [kept, deleted] = [[...rows.keys()].filter((key) => rows.get(key)), deletedIn(rows)];
      const texts = kept.map((key) => JSON.stringify(rows.get(key)));
      if (kept.length > 0) writes.push(table.bulkPut(texts, kept));
      if (deleted.length > 0) writes.push(table.bulkDelete(deleted));
    }
    for (const key of deletedIn(batch.contents))
      writes.push(
        extracts
          .where('[key+index]')
          .between([key], [key + 1])
          .delete(),
      );
    if (batch.extracts.length > 0) writes.push(extracts.bulkPut(batch.extracts));
    if (batch.clearsContents) writes.push(contents.clear());
    if (batch.clearsExtracts) writes.push(extracts.clear());
    return writes;
  }

  /** Once that transaction has committed. */
  written(batch: Batch): void {
    this.commits++;
    for (const key of batch.headers.keys()) this.recent.delete(key);
  }
}

const deletedIn = (rows: Map<number, object | null>): number[] =>
  [...rows.keys()].filter((key) => !rows.get(key));
