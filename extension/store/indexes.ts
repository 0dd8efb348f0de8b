import { contentDocument, headerDocument, type IndexDocument } from '../search/documents.ts';
import { Flag, type IndexChange } from '../search/source.ts';
import { IndexFormatError, TextIndex } from '../search/text-index.ts';
import type { Batch } from './batch.ts';
import type { Columns } from './columns.ts';
import { writeBlocks, type IndexName, type Tables } from './tables.ts';
import type { ContentRow, HeaderRow } from './views.ts';

export const INDEX_NAMES = ['headerIndex', 'contentIndex'] as const;
export type Indexes = Record<IndexName, TextIndex>;

const ROWS_PER_SEGMENT = 500;
/** Not a record of any format, and under a key that `TextIndex.open` reads and no segment has. */
const REBUILDING = { key: 2 ** 32 - 1, block: new Uint8Array([0]) };

const ofHeader = (row: HeaderRow): IndexDocument => headerDocument(row.key, row.headers);
const ofContent = (row: ContentRow): IndexDocument => contentDocument(row.key, row.parts, row.attachments);

/** What a batch changes in each index. */
export async function prepareIndexes(indexes: Indexes, batch: Batch): Promise<[IndexName, IndexChange][]> {
  const changes: [IndexName, IndexChange][] = [];
  const prepare = async <Row>(
    name: IndexName,
    rows: Map<number, Row | null>,
    document: (row: Row) => IndexDocument,
  ): Promise<void> => {
    const kept = [...rows.values()].flatMap((row) => (row ? document(row) : []));
    const removed = [...rows.keys()].filter((key) => !rows.get(key));
    if (rows.size) changes.push([name, await indexes[name].prepare(kept, removed)]);
  };
  await prepare('headerIndex', batch.headerDocuments, ofHeader);
  if (!batch.clearsContents) await prepare('contentIndex', batch.contents, ofContent);
  return changes;
}

export async function commitIndexChange(tables: Tables, name: IndexName, change: IndexChange): Promise<void> {
  await tables.write([name], (store) => writeBlocks(store(name), change.writes));
  change.apply();
}

/** Null for an index that has to be rebuilt. */
export function openIndex(tables: Tables, name: IndexName): Promise<TextIndex | null> {
  return TextIndex.open(tables.blocks(name)).catch((error: unknown) => {
    if (error instanceof IndexFormatError) return null;
    throw error;
  });
}

/** Indexes the stored mail again. Until that is done the table cannot be opened, so a stop only starts it over. */
export async function rebuildIndex(tables: Tables, name: IndexName, columns: Columns): Promise<TextIndex> {
  await tables.write([name], (store) => {
    store(name).clear();
    store(name).put(REBUILDING.block, REBUILDING.key);
  });
  const index = TextIndex.empty(tables.blocks(name));
  const keys = columns.keysWhere((key) =>
    columns.has(key, name === 'headerIndex' ? Flag.visible : Flag.bodyStored),
  );
  for (let start = 0; start < keys.length; start += ROWS_PER_SEGMENT) {
    const some = keys.slice(start, start + ROWS_PER_SEGMENT);
    const documents =
      name === 'headerIndex'
        ? (await tables.getRows<HeaderRow>('headers', some)).flatMap((row) => (row ? ofHeader(row) : []))
        : (await tables.getRows<ContentRow>('contents', some)).flatMap((row) => (row ? ofContent(row) : []));
    await commitIndexChange(tables, name, await index.prepare(documents, []));
  }
  await tables.write([name], (store) => store(name).delete(REBUILDING.key));
  return index;
}
