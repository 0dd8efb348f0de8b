import { hash53 } from '../../shared/ids.ts';
import { KEYWORDS, type Keyword } from '../mail/model.ts';
import { Flag } from '../search/source.ts';
import { EMPTY_CELLS, type Cells } from './column-chunk.ts';
import type { Columns } from './columns.ts';
import { keywordFlags } from './keywords.ts';
import type { AccountState, ExtractRow, MarkerRow } from './records.ts';
import type { ContentRow, HeaderRow } from './views.ts';

const KEYWORD_FLAGS = keywordFlags(KEYWORDS);
const BODY_FLAGS = Flag.bodyStored | Flag.bodyPartial;
const MAX_INT32 = 2 ** 31 - 1;

/** The changes of one transaction. A null in a map is a deletion. */
export class Batch {
  readonly state: AccountState;
  readonly cells = new Map<number, Cells>();
  readonly headers = new Map<number, HeaderRow | MarkerRow | null>();
  /** What the header index must learn or forget. */
  readonly headerDocuments = new Map<number, HeaderRow | null>();
  readonly contents = new Map<number, ContentRow | null>();
  readonly extracts: ExtractRow[] = [];
  clearsContents = false;
  clearsExtracts = false;
  private setNumbers?: Map<string, number>;

  constructor(
    private readonly columns: Columns,
    state: AccountState,
  ) {
    this.state = { ...state };
  }

  newKey(): number {
    return this.state.count++;
  }

  has(key: number, flag: number): boolean {
    return ((this.cells.get(key)?.flags ?? this.columns.flags[key] ?? 0) & flag) !== 0;
  }

  folderIdsOf(key: number): string[] {
    return this.state.folderSets[this.cells.get(key)?.folderSet ?? this.columns.folderSet[key] ?? 0] ?? [];
  }

  setFlag(key: number, flag: number, on: boolean): void {
    if (this.has(key, flag) !== on) this.cellsOf(key).flags ^= flag;
  }

  setReceivedAt(key: number, receivedAt: number): void {
    if (this.columns.receivedAt[key] !== receivedAt || this.cells.has(key))
      this.cellsOf(key).receivedAt = receivedAt;
  }

  setKeywords(key: number, keywords: Keyword[]): void {
    const before = this.cells.get(key)?.flags ?? this.columns.flags[key] ?? 0;
    const after = (before & ~KEYWORD_FLAGS) | keywordFlags(keywords);
    if (after !== before) this.cellsOf(key).flags = after;
  }

  setFolders(key: number, folderIds: string[]): void {
    const sorted = [...new Set(folderIds)].sort();
    const name = sorted.join('\n');
    if (key < this.columns.count && name === this.folderIdsOf(key).join('\n')) return;
    this.setNumbers ??= new Map(this.state.folderSets.map((set, number) => [set.join('\n'), number]));
    let number = this.setNumbers.get(name);
    if (number === undefined) {
      this.setNumbers.set(name, (number = this.state.folderSets.length));
      this.state.folderSets = [...this.state.folderSets, sorted];
    }
    this.cellsOf(key).folderSet = number;
  }

  /** `reindex` may be false when the row's headers are those already stored. */
  putHeader(row: HeaderRow, reindex: boolean): void {
    const { key, headers } = row;
    const cells = this.identify(row);
    const sender = headers.from?.email.toLowerCase() ?? '';
    cells.senderHash = sender ? hash53(sender) : 0;
    cells.domainHash = sender.includes('@') ? hash53(sender.slice(sender.lastIndexOf('@') + 1)) : 0;
    cells.rfcHash = headers.rfcMessageId ? hash53(headers.rfcMessageId) : 0;
    cells.size = Math.min(headers.size ?? -1, MAX_INT32);
    if (!this.has(key, Flag.bodyStored)) cells.contentSize = -1;
    cells.flags = (cells.flags & ~Flag.marker) | Flag.visible;
    this.setFlag(key, Flag.hasAttachment, headers.hasAttachment);
    this.headers.set(key, row);
    if (reindex) this.headerDocuments.set(key, row);
  }

  /** Replaces whatever is stored under the marker's key, keeping only its ids, time, folders and keywords. */
  putMarker(marker: MarkerRow): void {
    const { receivedAt, folderSet, flags } = this.cellsOf(marker.key);
    if (this.has(marker.key, Flag.visible)) this.state.purgeDue = true;
    this.remove(marker.key);
    Object.assign(this.identify(marker), {
      receivedAt,
      folderSet,
      flags: (flags & KEYWORD_FLAGS) | Flag.marker,
    });
    this.headers.set(marker.key, marker);
  }

  putContent(row: ContentRow): void {
    const size =
      row.parts.reduce((sum, part) => sum + part.text.length, 0) +
      row.attachments.reduce((sum, attachment) => sum + (attachment.size ?? 0), 0);
    this.cellsOf(row.key).contentSize = Math.min(size, MAX_INT32);
    this.setFlag(row.key, Flag.bodyStored, true);
    this.setFlag(row.key, Flag.bodyPartial, row.omissions.includes('source_truncated'));
    this.contents.set(row.key, row);
  }

  dropContent(key: number): void {
    if (!this.has(key, Flag.bodyStored)) return;
    this.forgetBody(key);
    this.contents.set(key, null);
  }

  dropAllContent(): void {
    for (const key of this.columns.keysWhere((key) => this.has(key, Flag.bodyStored))) this.forgetBody(key);
    this.clearsContents = this.clearsExtracts = true;
  }

  remove(key: number): void {
    this.dropContent(key);
    if (this.has(key, Flag.visible)) this.headerDocuments.set(key, null);
    this.headers.set(key, null);
    this.cells.set(key, { ...EMPTY_CELLS });
  }

  private forgetBody(key: number): void {
    const cells = this.cellsOf(key);
    cells.flags &= ~BODY_FLAGS;
    cells.contentSize = -1;
  }

  private identify({ key, remoteId, remoteThreadId }: HeaderRow | MarkerRow): Cells {
    const cells = this.cellsOf(key);
    cells.idHash = hash53(remoteId);
    cells.threadHash = hash53(remoteThreadId);
    return cells;
  }

  private cellsOf(key: number): Cells {
    let cells = this.cells.get(key);
    if (!cells) this.cells.set(key, (cells = this.columns.cellsOf(key)));
    return cells;
  }
}
