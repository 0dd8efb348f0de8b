import { KeySet } from '../text-index/key-set.ts';
import { ChangeLog } from './change-log.ts';
import { COLUMN_NAMES, grown, type ColumnArrays, type ColumnName } from './column-format.ts';
import { eachValue, type ColumnStore, type JournalRow } from './column-store.ts';
import { DamagedCache } from './failures.ts';
import { Flag } from './flags.ts';
import { KeyTable } from './key-table.ts';
import type { AccountState } from './records.ts';
import { Tally } from './tally.ts';
import { ThreadChains } from './thread-chains.ts';
import { ThreadTally } from './thread-tally.ts';
import { Zones } from './zones.ts';

export type ResidentName = 'flags' | 'receivedAt' | 'folderSet' | 'thread' | 'idHash';
const RESIDENT: ColumnName[] = ['flags', 'receivedAt', 'folderSet', 'thread', 'idHash', 'threadHash'];
type ColumnExtent = Pick<AccountState, 'count' | 'threadCount' | 'folderSets'>;

/**
 * The columns that are always in memory, by the message's key. Keys are dense and rise as mail is stored; only
 * `renumbering.ts` uses one again. The arrays are longer than `count`, and are replaced as they grow: read them anew after each `await`.
 */
export type ResidentColumns = Readonly<Pick<ColumnArrays, ResidentName> & ColumnExtent>;

/**
 * The numbers that filters and sorting use. Whatever is worked out from them (look-ups, sets of keys, counts) is made
 * when it is first needed, and from then on follows each commit at a cost in proportion to that commit.
 */
export class Columns implements ResidentColumns {
  readonly log = new ChangeLog();
  private arrays: Partial<ColumnArrays> = {};
  private readonly loading = new Map<ColumnName, Promise<void>>();
  private readonly usedLately = new Set<ColumnName>();
  private tables: Partial<Record<ColumnName, KeyTable>> = {};
  private readonly byFlag = new Map<number, KeySet>();
  private made: { tally?: Tally; zones?: Zones; chains?: ThreadChains; threadTally?: ThreadTally } = {};

  private constructor(
    private readonly store: ColumnStore,
    private extent: ColumnExtent,
  ) {}

  static async open(
    store: ColumnStore,
    extent: ColumnExtent & Pick<AccountState, 'known'>,
  ): Promise<Columns> {
    const columns = new Columns(store, extent);
    await Promise.all(RESIDENT.map((name) => columns.load(name)));
    const { flags, idHash } = columns;
    let known = 0;
    for (let key = 0; key < extent.count; key++) if (flags[key] && idHash[key]) known++;
    if (known !== (extent.known ?? known)) throw new DamagedCache();
    return columns;
  }

  get count(): number {
    return this.extent.count;
  }
  get threadCount(): number {
    return this.extent.threadCount;
  }
  get folderSets(): string[][] {
    return this.extent.folderSets;
  }
  get flags(): ColumnArrays['flags'] {
    return this.loaded('flags');
  }
  get receivedAt(): ColumnArrays['receivedAt'] {
    return this.loaded('receivedAt');
  }
  get folderSet(): ColumnArrays['folderSet'] {
    return this.loaded('folderSet');
  }
  get thread(): ColumnArrays['thread'] {
    return this.loaded('thread');
  }
  get idHash(): ColumnArrays['idHash'] {
    return this.loaded('idHash');
  }
  get tally(): Tally {
    return (this.made.tally ??= new Tally(this));
  }
  get threadTally(): ThreadTally {
    return (this.made.threadTally ??= new ThreadTally(this, this.chains));
  }
  get zones(): Zones {
    return (this.made.zones ??= new Zones(this));
  }
  private get chains(): ThreadChains {
    return (this.made.chains ??= new ThreadChains(this));
  }

  /** Any column. One that is not resident is read from the disk, and kept for as long as it is used. */
  async load<Name extends ColumnName>(name: Name): Promise<ColumnArrays[Name]> {
    this.usedLately.add(name);
    if (!this.arrays[name] && !this.loading.has(name)) {
      const keep = (column: ColumnArrays[Name]): void => {
        this.arrays[name] = column;
        this.usedLately.add(name);
      };
      const reading = this.store.read(name, () => this.lengthOf(name), keep);
      this.loading.set(
        name,
        reading.finally(() => this.loading.delete(name)),
      );
    }
    await this.loading.get(name);
    return this.loaded(name);
  }

  /** Lets go of the columns that have not been used since the call before. Message-IDs stay, with their table. */
  releaseUnused(): void {
    const kept = new Set<ColumnName>([...RESIDENT, 'rfcHash', ...this.usedLately]);
    for (const name of COLUMN_NAMES) if (!kept.has(name)) delete this.arrays[name];
    this.usedLately.clear();
  }

  has(key: number, flag: number): boolean {
    return ((this.flags[key] ?? 0) & flag) !== 0;
  }

  /** The set follows later commits, and must not be changed. */
  keysWith(flag: number): KeySet {
    let keys = this.byFlag.get(flag);
    if (!keys) this.byFlag.set(flag, (keys = KeySet.withBits(this.flags, flag)));
    return keys;
  }

  folderIdsOf(key: number): string[] {
    return this.folderSets[this.folderSet[key] ?? 0] ?? [];
  }

  threadHashOf(key: number): number {
    return this.loaded('threadHash')[this.thread[key] ?? 0] ?? 0;
  }

  /** The key of a message or marker. */
  keyOf(idHash: number): number | undefined {
    return this.tableOf('idHash').find(idHash);
  }

  /** The key of the first visible message with this Message-ID. `rfcHash` must have been loaded. */
  keyOfRfcId(rfcHash: number): number | undefined {
    return this.tableOf('rfcHash').find(rfcHash);
  }

  threadNumberOf(threadHash: number): number | undefined {
    return this.tableOf('threadHash').find(threadHash);
  }

  /** A thread's messages and markers, oldest first. */
  membersOf(thread: number | undefined): number[] {
    const { receivedAt } = this;
    const keys = thread === undefined ? [] : this.chains.keysOf(thread);
    return keys.sort((a, b) => (receivedAt[a] ?? 0) - (receivedAt[b] ?? 0) || a - b);
  }

  /** The visible messages in the thread of `key`, oldest first. */
  threadOf(key: number): number[] {
    return this.membersOf(this.thread[key]).filter((member) => this.has(member, Flag.visible));
  }

  /** The messages that have changed, with the others of their threads. Null when any may have. */
  changedSince(revision: number): KeySet | null {
    const changes = this.log.since(revision);
    if (!changes) return null;
    const threads = new Set(changes.flatMap((change) => change.threads));
    const mates = [...threads].flatMap((thread) => this.chains.keysOf(thread));
    return KeySet.of([...changes.flatMap(({ keys }) => keys), ...mates]);
  }

  /** Takes in a commit, which changed the messages `keys`. */
  install(row: JournalRow, keys: number[], extent: ColumnExtent): void {
    const { tally, zones, chains, threadTally } = this.made;
    this.extend(extent);
    const { flags, folderSet, thread } = this;
    const threadIfKnown = (key: number): number | undefined => (flags[key] ? thread[key] : undefined);
    const threadsBefore = keys.map(threadIfKnown);
    const threads = new Set(threadsBefore.filter((number) => number !== undefined));
    eachValue(row, (name, _, value) => name === 'thread' && threads.add(value));
    for (const number of threads) threadTally?.add(number, -1);
    for (const key of keys) tally?.add(flags[key] ?? 0, folderSet[key] ?? 0, -1);
    eachValue(row, (name, at, value) => this.set(name, at, value));
    keys.forEach((key, i) => {
      const [before, after] = [threadsBefore[i], threadIfKnown(key)];
      if (before !== after && before !== undefined) chains?.unlink(key, before);
      if (before !== after && after !== undefined) chains?.link(key, after);
      tally?.add(flags[key] ?? 0, folderSet[key] ?? 0, 1);
      zones?.note(key);
      for (const [flag, set] of this.byFlag) set[this.has(key, flag) ? 'add' : 'delete'](key);
    });
    for (const number of threads) threadTally?.add(number, 1);
    this.log.record({ keys, threads: [...threads] });
  }

  /** Takes in columns that have replaced the stored ones. */
  replace(arrays: ColumnArrays, extent: ColumnExtent): void {
    [this.arrays, this.tables, this.made] = [{ ...arrays }, {}, {}];
    this.byFlag.clear();
    this.extend(extent);
    this.log.record(null);
  }

  private extend(extent: ColumnExtent): void {
    this.extent = extent;
    const grow = <Name extends ColumnName>(name: Name): void => {
      const column = this.arrays[name];
      if (column) this.arrays[name] = grown(column, this.lengthOf(name));
    };
    COLUMN_NAMES.forEach(grow);
  }

  private set(name: ColumnName, at: number, value: number): void {
    const column = this.arrays[name];
    const before = column?.[at] ?? value;
    if (!column || before === value) return;
    column[at] = value;
    this.tables[name]?.update(at, before);
  }

  private lengthOf(name: ColumnName): number {
    return name === 'threadHash' ? this.threadCount : this.count;
  }

  private tableOf(name: 'idHash' | 'threadHash' | 'rfcHash'): KeyTable {
    return (this.tables[name] ??= new KeyTable(() => this.loaded(name)));
  }

  private loaded<Name extends ColumnName>(name: Name): ColumnArrays[Name] {
    const column = this.arrays[name];
    if (!column) throw new Error(`The column ${name} has not been loaded.`);
    return column;
  }
}
