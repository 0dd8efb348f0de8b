import type { ProviderKind } from '../../shared/account.ts';
import { accountTag, hash53 } from '../../shared/ids.ts';
import { contentDocument, headerDocument } from '../search/documents.ts';
import type { IndexChange } from '../search/source.ts';
import { TextIndex } from '../search/text-index.ts';
import { Batch } from './batch.ts';
import { blockTable, writeBlocks } from './block-table.ts';
import { chunkBytes, chunkFrom } from './column-chunk.ts';
import { Columns } from './columns.ts';
import { ReadWriteLock } from './lock.ts';
import { freshSync, type AccountState, type ExtractRow, type MarkerRow, type Restraint } from './records.ts';
import { accountDatabase, openKnownVersion, type AccountDatabase, type AccountEntry } from './schema.ts';
import { DEFAULT_POLICY, type AccountPolicy } from './settings.ts';
import { tallyOf, type Tally } from './tally.ts';
import type { ContentRow, HeaderRow } from './views.ts';

type IndexName = 'headerIndex' | 'contentIndex';

/** The right to change the cache, for the length of one `write`. */
export interface Writer {
  newBatch(): Batch;
  commit(batch: Batch): Promise<void>;
  /** Makes one merge in each index that wants one, and tells whether any did. */
  merge(options?: { purge?: boolean; idle?: boolean }): Promise<boolean>;
}

/** Everything stored for one account. What is in memory changes only after its transaction has committed. */
export class AccountCache {
  readonly address: string;
  readonly provider: ProviderKind;
  readonly tag: string;
  /** Rises with each commit that touches mail. */
  revision = 0;
  private readonly readers = new ReadWriteLock();
  private readonly writers = new ReadWriteLock();
  private counted: Tally | null = null;

  private constructor(
    entry: AccountEntry,
    private readonly database: AccountDatabase,
    readonly columns: Columns,
    readonly indexes: Record<IndexName, TextIndex>,
    public state: AccountState,
    public restraint: Restraint,
  ) {
    this.address = entry.address;
    this.provider = entry.provider;
    this.tag = accountTag(entry.address);
  }

  /** `policy` is for an account that has nothing stored yet. */
  static async open(
    entry: AccountEntry,
    now: number,
    policy: AccountPolicy = DEFAULT_POLICY,
  ): Promise<AccountCache> {
    const database = accountDatabase(entry.address);
    await openKnownVersion(database);
    const [stored, restraint, chunks, headerIndex, contentIndex] = await Promise.all([
      database.state.get('state'),
      database.restraint.get('restraint'),
      database.columns.toArray(),
      TextIndex.open(blockTable(database.headerIndex)),
      TextIndex.open(blockTable(database.contentIndex)),
    ]);
    const state = stored ?? firstState(policy, now);
    if (!stored) await database.state.put(state, 'state');
    const columns = new Columns();
    columns.install(new Map(chunks.map(chunkFrom).entries()), state.count, state.folderSets);
    const indexes = { headerIndex, contentIndex };
    return new AccountCache(
      entry,
      database,
      columns,
      indexes,
      state,
      restraint ?? { bytesByHour: {}, hold: null },
    );
  }

  get tally(): Tally {
    return (this.counted ??= tallyOf(this.columns));
  }

  /** Nothing commits while `work` runs, so all that it reads is of one moment. It must not wait for a write. */
  read<T>(work: () => Promise<T>): Promise<T> {
    return this.readers.read(work);
  }

  /** One write runs at a time. Reads go on between its commits, unless it is `unseen`. */
  write<T>(work: (writer: Writer) => Promise<T>, { unseen = false } = {}): Promise<T> {
    const alone = <Result>(step: () => Promise<Result>): Promise<Result> =>
      unseen ? step() : this.readers.write(step);
    const writer: Writer = {
      newBatch: () => new Batch(this.columns, this.state),
      commit: async (batch) => {
        const changes = await this.prepareIndexes(batch);
        await alone(() => this.commit(batch, changes));
      },
      merge: async (options) => {
        let merged = false;
        for (const name of ['headerIndex', 'contentIndex'] as const) {
          const change = await this.indexes[name].planMerge(options);
          if (change) await alone(() => this.commitMerge(name, change));
          merged ||= change !== null;
        }
        return merged;
      },
    };
    return this.writers.write(() => (unseen ? this.readers.write(() => work(writer)) : work(writer)));
  }

  rows(keys: number[]): Promise<(HeaderRow | MarkerRow | undefined)[]> {
    return keys.length ? this.database.headers.bulkGet(keys) : Promise.resolve([]);
  }

  /** By the webmail's ids, in the order asked. */
  async rowsOf(remoteIds: string[]): Promise<(HeaderRow | MarkerRow | undefined)[]> {
    const keys = remoteIds.flatMap((remoteId) => this.columns.keyOf(hash53(remoteId)) ?? []);
    const byRemoteId = new Map((await this.rows(keys)).map((row) => [row?.remoteId, row]));
    return remoteIds.map((remoteId) => byRemoteId.get(remoteId));
  }

  contents(keys: number[]): Promise<(ContentRow | undefined)[]> {
    return keys.length ? this.database.contents.bulkGet(keys) : Promise.resolve([]);
  }

  extract(key: number, index: number): Promise<ExtractRow | undefined> {
    return this.database.extracts.get([key, index]);
  }

  /** It takes effect at once, whether or not it can be stored. */
  async saveRestraint(restraint: Restraint): Promise<void> {
    this.restraint = restraint;
    await this.database.restraint.put(restraint, 'restraint');
  }

  /** Waits for the work under way. Later reads and writes fail. */
  close(): Promise<void> {
    return this.write(() => Promise.resolve(this.database.close()), { unseen: true });
  }

  private async prepareIndexes(batch: Batch): Promise<[IndexName, IndexChange][]> {
    const changes: [IndexName, IndexChange][] = [];
    if (batch.headerDocuments.size) {
      const { kept, removed } = split(batch.headerDocuments);
      const documents = kept.map((row) => headerDocument(row.key, row.headers));
      changes.push(['headerIndex', await this.indexes.headerIndex.prepare(documents, removed)]);
    }
    if (batch.contents.size && !batch.clearsContents) {
      const { kept, removed } = split(batch.contents);
      const documents = kept.map((row) => contentDocument(row.key, row.parts, row.attachments));
      changes.push(['contentIndex', await this.indexes.contentIndex.prepare(documents, removed)]);
    }
    return changes;
  }

  private async commit(batch: Batch, changes: [IndexName, IndexChange][]): Promise<void> {
    const { database, columns } = this;
    const chunks = columns.chunksWith(batch.cells);
    const headers = split(batch.headers);
    const contents = split(batch.contents);
    const tables = database.tables.filter((table) => table.name !== 'restraint');
    await database.transaction('rw', tables, () =>
      Promise.all([
        database.state.put(batch.state, 'state'),
        database.columns.bulkPut([...chunks.values()].map(chunkBytes), [...chunks.keys()]),
        database.headers.bulkDelete(headers.removed),
        database.headers.bulkPut(headers.kept),
        database.contents.bulkDelete(contents.removed),
        database.contents.bulkPut(contents.kept),
        ...contents.removed.map((key) =>
          database.extracts
            .where(':id')
            .between([key], [key + 1])
            .delete(),
        ),
        database.extracts.bulkPut(batch.extracts),
        ...changes.flatMap(([name, change]) => writeBlocks(database[name], change.writes)),
        ...(batch.clearsContents ? [database.contents.clear(), database.contentIndex.clear()] : []),
        ...(batch.clearsExtracts ? [database.extracts.clear()] : []),
      ]),
    );
    this.state = batch.state;
    columns.install(chunks, batch.state.count, batch.state.folderSets);
    for (const [, change] of changes) change.apply();
    if (batch.cells.size) {
      this.counted = null;
      this.revision++;
    }
    if (batch.clearsContents)
      this.indexes.contentIndex = await TextIndex.open(blockTable(database.contentIndex));
  }

  private async commitMerge(name: IndexName, change: IndexChange): Promise<void> {
    const table = this.database[name];
    await this.database.transaction('rw', table, () => Promise.all(writeBlocks(table, change.writes)));
    change.apply();
  }
}

function firstState(policy: AccountPolicy, now: number): AccountState {
  return {
    policy,
    unsettled: null,
    folders: [],
    hiddenFolders: {},
    purgeDue: false,
    folderSets: [[]],
    count: 0,
    sync: freshSync(now),
  };
}

function split<Row>(changes: Map<number, Row | null>): { kept: Row[]; removed: number[] } {
  const kept: Row[] = [];
  const removed: number[] = [];
  for (const [key, row] of changes) {
    if (row === null) removed.push(key);
    else kept.push(row);
  }
  return { kept, removed };
}
