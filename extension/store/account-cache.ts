import type { ProviderKind } from '../../shared/account.ts';
import { accountTag, hash53 } from '../../shared/ids.ts';
import { Flag, type IndexChange } from '../search/source.ts';
import { TextIndex } from '../search/text-index.ts';
import { Batch } from './batch.ts';
import { chunkBytes, chunkFrom } from './column-chunk.ts';
import { Columns } from './columns.ts';
import {
  commitIndexChange,
  INDEX_NAMES,
  openIndex,
  prepareIndexes,
  rebuildIndex,
  type Indexes,
} from './indexes.ts';
import { ReadWriteLock } from './lock.ts';
import { freshSync, type AccountState, type ExtractRow, type MarkerRow, type Restraint } from './records.ts';
import { ROW_CACHE_BYTES, weightOf } from './row-cache.ts';
import { accountDatabase, openKnownVersion, type AccountDatabase, type AccountEntry } from './schema.ts';
import { DEFAULT_POLICY, type AccountPolicy } from './settings.ts';
import { MAIL_TABLES, Tables, writeBlocks, writeRows, type IndexName } from './tables.ts';
import { tallyOf, type Tally } from './tally.ts';
import type { ContentRow, HeaderRow } from './views.ts';

/** Few, so that a call's own reads do not queue long behind them. */
const PRELOAD_ROWS = 40;
const PRELOADED_SHARE = 0.9;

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
    private readonly tables: Tables,
    readonly columns: Columns,
    readonly indexes: Indexes,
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
    const tables = new Tables(database);
    const [[stored], restraint, chunks, headerIndex, contentIndex] = await Promise.all([
      tables.getMany<AccountState>('state', ['state']),
      database.restraint.get('restraint'),
      tables.getAll<Uint8Array>('columns'),
      openIndex(tables, 'headerIndex'),
      openIndex(tables, 'contentIndex'),
    ]);
    const state = stored ?? firstState(policy, now);
    if (!stored) await tables.write(['state'], (store) => store('state').put(state, 'state'));
    const columns = new Columns();
    columns.install(new Map(chunks.map(chunkFrom).entries()), state.count, state.folderSets);
    const indexes = {
      headerIndex: headerIndex ?? (await rebuildIndex(tables, 'headerIndex', columns)),
      contentIndex: contentIndex ?? (await rebuildIndex(tables, 'contentIndex', columns)),
    };
    return new AccountCache(
      entry,
      database,
      tables,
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
        const changes = await prepareIndexes(this.indexes, batch);
        await alone(() => this.commit(batch, changes));
      },
      merge: async (options) => {
        let merged = false;
        for (const name of INDEX_NAMES) {
          const change = await this.indexes[name].planMerge(options);
          if (change) await alone(() => commitIndexChange(this.tables, name, change));
          merged ||= change !== null;
        }
        return merged;
      },
    };
    return this.writers.write(() => (unseen ? this.readers.write(() => work(writer)) : work(writer)));
  }

  rows(keys: number[]): Promise<(HeaderRow | MarkerRow | undefined)[]> {
    return this.tables.getRows('headers', keys);
  }

  /** By the webmail's ids, in the order asked. */
  async rowsOf(remoteIds: string[]): Promise<(HeaderRow | MarkerRow | undefined)[]> {
    const keys = remoteIds.flatMap((remoteId) => this.columns.keyOf(hash53(remoteId)) ?? []);
    const byRemoteId = new Map((await this.rows(keys)).map((row) => [row?.remoteId, row]));
    return remoteIds.map((remoteId) => byRemoteId.get(remoteId));
  }

  contents(keys: number[]): Promise<(ContentRow | undefined)[]> {
    return this.tables.getRows('contents', keys);
  }

  async extract(key: number, index: number): Promise<ExtractRow | undefined> {
    return (await this.tables.getMany<ExtractRow>('extracts', [[key, index]]))[0];
  }

  /** Brings the newest mail, which agents ask for most, into memory: as much as this share of the row cache holds. */
  async preload(share: number): Promise<void> {
    const { columns, tables } = this;
    const { receivedAt } = columns;
    const keys = columns
      .keysWhere((key) => columns.has(key, Flag.visible))
      .sort((a, b) => (receivedAt[b] ?? 0) - (receivedAt[a] ?? 0));
    for (const rows of Object.values(tables.recent)) rows.setRoomy(true);
    let room = ROW_CACHE_BYTES * PRELOADED_SHARE * share;
    for (let start = 0; start < keys.length && room > 0; start += PRELOAD_ROWS) {
      const some = keys.slice(start, start + PRELOAD_ROWS);
      const withBodies = some.filter((key) => columns.has(key, Flag.bodyStored));
      const texts = await Promise.all([
        tables.getTexts('headers', some),
        tables.getTexts('contents', withBodies),
      ]);
      for (const text of texts.flat()) room -= weightOf(text ?? '');
    }
  }

  /** Gives that memory back. */
  unload(): void {
    for (const rows of Object.values(this.tables.recent)) rows.setRoomy(false);
  }

  /** For when a page of an index turns out to be lost. */
  rebuildIndexes(): Promise<void> {
    const rebuild = async (): Promise<void> => {
      for (const name of INDEX_NAMES)
        this.indexes[name] = await rebuildIndex(this.tables, name, this.columns);
      this.revision++;
    };
    return this.write(rebuild, { unseen: true });
  }

  /** It takes effect at once, whether or not it can be stored. */
  async saveRestraint(restraint: Restraint): Promise<void> {
    this.restraint = restraint;
    await this.database.restraint.put(restraint, 'restraint');
  }

  /** Waits for the work under way. Later reads and writes fail. */
  close(): Promise<void> {
    const close = (): Promise<void> => {
      for (const rows of Object.values(this.tables.recent)) rows.clear();
      return Promise.resolve(this.database.close());
    };
    return this.write(close, { unseen: true });
  }

  private async commit(batch: Batch, changes: [IndexName, IndexChange][]): Promise<void> {
    const { tables, columns } = this;
    const chunks = columns.chunksWith(batch.cells);
    let headerTexts = new Map<number, string>();
    await tables.write(MAIL_TABLES, (store) => {
      store('state').put(batch.state, 'state');
      for (const [number, chunk] of chunks) store('columns').put(chunkBytes(chunk), number);
      headerTexts = writeRows(store('headers'), batch.headers);
      writeRows(store('contents'), batch.contents);
      for (const [key, row] of batch.contents)
        if (!row) store('extracts').delete(IDBKeyRange.bound([key], [key + 1]));
      for (const extract of batch.extracts) store('extracts').put(extract);
      for (const [name, change] of changes) writeBlocks(store(name), change.writes);
      if (batch.clearsContents) for (const name of ['contents', 'contentIndex'] as const) store(name).clear();
      if (batch.clearsExtracts) store('extracts').clear();
    });
    // Sync comes back to a header for its body, but not to a body.
    for (const key of batch.headers.keys()) tables.recent.headers.set(key, headerTexts.get(key));
    for (const key of batch.contents.keys()) tables.recent.contents.set(key, undefined);
    if (batch.clearsContents) tables.recent.contents.clear();
    this.state = batch.state;
    columns.install(chunks, batch.state.count, batch.state.folderSets);
    for (const [, change] of changes) change.apply();
    if (batch.cells.size) {
      this.counted = null;
      this.revision++;
    }
    if (batch.clearsContents) this.indexes.contentIndex = TextIndex.empty(tables.blocks('contentIndex'));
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
