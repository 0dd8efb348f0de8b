import type { ProviderKind } from '../../shared/account.ts';
import type { Folder } from '../mail/model.ts';

/** Bits of the `flags` column. They are part of the stored format. */
export const Flag = {
  /** An agent may see the message. Clear for a deleted one and for the marker of a hidden one. */
  visible: 1 << 0,
  marker: 1 << 1,
  seen: 1 << 2,
  flagged: 1 << 3,
  draft: 1 << 4,
  answered: 1 << 5,
  important: 1 << 6,
  hasAttachment: 1 << 7,
  headersComplete: 1 << 8,
  bodyStored: 1 << 9,
  /** What is stored of the body is clipped. */
  bodyPartial: 1 << 10,
  /** Waits for a request for its details: its body, or the rest of its headers. */
  pending: 1 << 11,
} as const;

/**
 * The numbers that filters and sorting need, for every message of one account, by the message's key.
 * Keys are dense, rise as mail is stored, and are never reused. The arrays are longer than `count`, and are
 * replaced as they grow: read them anew in each call. Hashes are `hash53`, and 0 means none.
 */
export interface ColumnsView {
  readonly count: number;
  readonly flags: Uint16Array;
  readonly receivedAt: Float64Array;
  readonly idHash: Float64Array;
  readonly threadHash: Float64Array;
  /** A number below `count` that is equal for the messages of one thread. It can differ after a restart. */
  readonly thread: Uint32Array;
  /** Of the sender's address in lower case, and of the part after its `@`. */
  readonly senderHash: Float64Array;
  readonly domainHash: Float64Array;
  /** Of the Message-ID, with its angle brackets. */
  readonly rfcHash: Float64Array;
  /** The provider's figure, or -1. */
  readonly size: Int32Array;
  /** The stored body's length plus its attachments' sizes, or -1. Not for the metadata tools. */
  readonly contentSize: Int32Array;
  /** An index into `folderSets`. */
  readonly folderSet: Uint32Array;
  readonly folderSets: readonly (readonly string[])[];
  /** The keys of the visible messages in the thread of `key`, oldest first. */
  threadOf(key: number): number[];
}

export interface BlockWrites {
  /** Inclusive ranges of keys, deleted before the puts. */
  deletes: [number, number][];
  puts: [number, Uint8Array][];
}

/** The table that holds one index: blocks of bytes under integer keys of the index's own choosing. */
export interface BlockTable {
  getMany(keys: number[]): Promise<(Uint8Array | undefined)[]>;
  /** Inclusive, in key order. */
  getRange(first: number, last: number): Promise<Uint8Array[]>;
}

/** A change to an index that has been worked out but not made. */
export interface IndexChange {
  /** The store commits these in the transaction that holds the mail. */
  writes: BlockWrites;
  /** Called after that commit, while no search runs. If the commit fails it is never called. */
  apply(): void;
}

/** What a search needs to know of an account, besides its indexes. */
export interface AccountFacts {
  readonly address: string;
  readonly provider: ProviderKind;
  readonly columns: ColumnsView;
  /** Less those that a rule hides. */
  readonly folders: readonly Folder[];
  /** The account's address and every sender seen in its Sent folder, in lower case. */
  ownAddresses(): Promise<string[]>;
}
