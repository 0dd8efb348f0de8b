/** The records that several tools return. docs/results.md says what their fields mean. */
import type { SyncTrust } from '../account.ts';
import { countCodePoints } from '../code-points.ts';
import type { ErrorBody } from '../errors.ts';

/** What every successful result has. */
export interface ResultBase {
  sync_trust: SyncTrust[];
}

/** The same record, for where empty lists are left out. */
export type WithoutEmptyLists<Fields> = {
  [Name in keyof Fields as never[] extends Fields[Name] ? never : Name]: Fields[Name];
} & { [Name in keyof Fields as never[] extends Fields[Name] ? Name : never]?: Fields[Name] };

export type ContentStatus = 'complete' | 'partial' | 'unavailable';

/** The allowlist of the metadata tools. */
export interface HeaderRecord {
  account: string;
  id: string;
  thread_id: string;
  folders: string[];
  keywords: string[];
  received_at: string;
  sent_at: string | null;
  subject: string | null;
  from: string | null;
  to: string[] | null;
  cc: string[] | null;
  bcc: string[] | null;
  reply_to: string[] | null;
  rfc_message_id: string | null;
  in_reply_to: string | null;
  references: string[] | null;
  size: number | null;
  has_attachment: boolean;
}

export interface ListedAttachment {
  attachment_id: string;
  filename: string;
  content_type: string;
  size: number | null;
  inline: boolean;
}

/** Statuses and lengths come before the text, so that they survive a client that cuts the result short. */
export interface BodyFields {
  web_url: string;
  /** The list comes with the body, and is null until that is synced. */
  attachments: ListedAttachment[] | null;
  body_content_status: ContentStatus;
  body_omissions: string[];
  /** Why the webmail could not be asked for what is missing. */
  body_hint?: string;
  quoted_included: boolean;
  body_total_chars: number;
  body_next_offset: number | null;
  body: string;
}

export type MessageRecord = HeaderRecord & BodyFields;

export interface HeaderSearchRow extends WithoutEmptyLists<
  Pick<
    HeaderRecord,
    | 'id'
    | 'thread_id'
    | 'account'
    | 'subject'
    | 'from'
    | 'to'
    | 'cc'
    | 'reply_to'
    | 'received_at'
    | 'folders'
    | 'keywords'
    | 'has_attachment'
  >
> {
  match_count: number;
  message_count: number;
  last_from: string | null;
  last_at: string;
}

/** A message whose body is not stored has neither a snippet nor attachments. */
export interface ContentSearchRow extends HeaderSearchRow {
  snippet?: string;
  attachments?: ListedAttachment[];
}

export interface SearchCount {
  /** It is null for mail without a sender. */
  key: string | null;
  count: number;
}

export interface SearchCounts {
  counts: SearchCount[];
  /** How many smaller counts there are. */
  counts_omitted: number;
}

export interface SearchResult<Row extends HeaderSearchRow> extends ResultBase, Partial<SearchCounts> {
  total: number;
  total_threads: number;
  more_in_spam_or_trash?: number;
  next_cursor: string | null;
  warnings: string[];
  results: Row[];
}

/** What the hub knows of an entry in any batch. */
export interface BatchEntry {
  requested_id: string;
  error?: ErrorBody;
  same_thread_as?: string;
  /** The index of the content block that holds the entry's picture. */
  image_block?: number;
}

export interface FailedEntry {
  requested_id: string;
  error: ErrorBody;
}

export type ThreadMessage = WithoutEmptyLists<Omit<MessageRecord, 'references'>>;

export interface ThreadRecord<Message> {
  thread_id: string;
  account: string;
  subject: string | null;
  message_count: number;
  omitted_message_count: number;
  thread_content_status: 'complete' | 'partial';
  thread_omissions: string[];
  messages: Message[];
}

export type ThreadEntry<Message> =
  | { requested_id: string; thread: ThreadRecord<Message> }
  | { requested_id: string; same_thread_as: string }
  | FailedEntry;

/** The `thread_chars` of these entries. */
export const threadChars = (entries: ThreadEntry<ThreadMessage>[]): number[] =>
  entries.map((entry) => countCodePoints(JSON.stringify(entry)));

export interface AttachmentRecord {
  requested_id: string;
  filename: string;
  content_type: string;
  size: number;
  content_status: ContentStatus;
  omissions: string[];
  /** Why the file is unavailable. */
  reason?: string;
  image_block?: number;
  total_chars: number;
  next_offset: number | null;
  text: string | null;
}
