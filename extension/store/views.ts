import type { Mode } from '../../shared/account.ts';
import type { AttachmentInfo, BodyPart, Headers, MessageRef } from '../mail/model.ts';
import type { AccountFacts } from '../search/source.ts';
import type { TextIndex } from '../search/text-index.ts';

/** A visible message's row. Its folders, keywords and time are in the columns. */
export interface HeaderRow extends MessageRef {
  key: number;
  version: string;
  contentVersion: string;
  headers: Headers;
  /** Masking changed the subject. */
  redacted: boolean;
}

export interface ContentRow {
  key: number;
  parts: BodyPart[];
  attachments: AttachmentInfo[];
  omissions: ('hidden_text' | 'redacted' | 'source_truncated' | 'encrypted')[];
}

/** All that the metadata tools are given. It has no way to the content tables. */
export interface HeaderView extends AccountFacts {
  /** The account's part of an id. */
  readonly tag: string;
  readonly mode: Mode;
  readonly headerIndex: TextIndex;
  /** The rows of visible messages, in the order asked. */
  headers(keys: number[]): Promise<HeaderRow[]>;
}

export interface ContentView extends HeaderView {
  /** Empty in metadata mode. */
  readonly contentIndex: TextIndex;
  /** Undefined where no body is stored. */
  contents(keys: number[]): Promise<(ContentRow | undefined)[]>;
}
