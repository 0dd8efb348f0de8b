import type { Mode } from '../../shared/account.ts';
import type { Address, AttachmentInfo, BodyPart, Headers, MessageRef } from '../mail/model.ts';
import type { AccountFacts, ColumnsView } from '../search/source.ts';
import type { TextIndex } from '../search/text-index.ts';

/** A visible message's row. Its folders, keywords and time are in the columns. */
export interface HeaderRow extends MessageRef {
  key: number;
  version: string;
  contentVersion: string;
  headers: Headers;
  /** For hiding rules alone, while the real recipients are not known. */
  possibleRecipients?: Address[];
  /** Masking changed the subject. */
  redacted: boolean;
}

export interface ContentRow {
  key: number;
  parts: BodyPart[];
  attachments: AttachmentInfo[];
  omissions: ('hidden_text' | 'redacted' | 'source_truncated' | 'encrypted')[];
}

/** The columns, with the look-ups that ids need. All but `keyOfRfcId` find the markers of hidden messages too. */
export interface KeyedColumns extends ColumnsView {
  has(key: number, flag: number): boolean;
  keyOf(idHash: number): number | undefined;
  keyOfRfcId(rfcHash: number): number | undefined;
  /** Oldest first. */
  membersOf(threadHash: number): number[];
}

/** All that the metadata tools are given. It has no way to the content tables. */
export interface HeaderView extends AccountFacts {
  /** The account's part of an id. */
  readonly tag: string;
  readonly mode: Mode;
  readonly columns: KeyedColumns;
  readonly headerIndex: TextIndex;
  /** The rows of visible messages, in the order asked. */
  headers(keys: number[]): Promise<HeaderRow[]>;
  header(key: number): Promise<HeaderRow>;
  countIn(folderId: string): { total: number; unread: number };
}

export interface ContentView extends HeaderView {
  /** Empty in metadata mode. */
  readonly contentIndex: TextIndex;
  /** Undefined where no body is stored. */
  contents(keys: number[]): Promise<(ContentRow | undefined)[]>;
}
