import type { SyncTrust } from '../../shared/account.ts';
import type { ImageBlock } from '../../shared/result.ts';
import type { Extraction, MailFile } from '../extraction/extraction.ts';
import { contentView, headerView } from '../store/open-views.ts';
import type { ContentView, HeaderView } from '../store/views.ts';
import type { Account } from '../sync/account.ts';
import { healthOf } from '../sync/health.ts';
import { formatTime } from './format.ts';

/** One account at one moment. */
interface Snapshot<View extends HeaderView> {
  view: View;
  trust: SyncTrust;
}

/** One account, as far as a tool may use it. */
export interface Mailbox<View extends HeaderView> {
  readonly address: string;
  readonly tag: string;
  read<T>(work: (snapshot: Snapshot<View>) => Promise<T>): Promise<T>;
  /** Waits for a poll. */
  refresh(signal: AbortSignal): Promise<void>;
}

export interface FullMailbox extends Mailbox<ContentView> {
  readonly account: Account;
}

/** All that a metadata tool is handed. Nothing in it leads to content, or to a request for any. */
export interface HeaderContext {
  mailboxes: Mailbox<HeaderView>[];
  /** Aborts when the caller cancels, or when it is time to answer with what there is. */
  signal: AbortSignal;
}

export interface FullContext {
  mailboxes: FullMailbox[];
  signal: AbortSignal;
  extract: (file: MailFile, signal: AbortSignal) => Promise<Extraction>;
}

export interface Answer {
  value: object;
  /** For the activity log. */
  messageIds: string[];
  images?: ImageBlock[];
}

export function headerMailbox(account: Account): Mailbox<HeaderView> {
  const { cache, sync } = account;
  return {
    address: cache.address,
    tag: cache.tag,
    read: (work) => account.read(() => work({ view: headerView(cache), trust: trustOf(account) })),
    refresh: (signal) => sync.refresh(signal),
  };
}

export function fullMailbox(account: Account): FullMailbox {
  return {
    ...headerMailbox(account),
    account,
    read: (work) => account.read(() => work({ view: contentView(account.cache), trust: trustOf(account) })),
  };
}

/** Holds every one of the mailboxes still while `work` runs. */
export function readAll<View extends HeaderView, T>(
  mailboxes: Mailbox<View>[],
  work: (snapshots: Snapshot<View>[]) => Promise<T>,
): Promise<T> {
  const open = (snapshots: Snapshot<View>[]): Promise<T> =>
    mailboxes[snapshots.length]?.read((snapshot) => open([...snapshots, snapshot])) ?? work(snapshots);
  return open([]);
}

function trustOf({ cache, sync }: Account): SyncTrust {
  const { state, hint, lastSyncedAt, completeSince, bodiesPending, unknownFields } = healthOf(sync);
  const { mode, rules } = cache.state.policy;
  return {
    account: cache.address,
    mode,
    state,
    last_synced_at: lastSyncedAt === null ? null : formatTime(lastSyncedAt),
    complete_since: completeSince === null ? null : formatTime(completeSince),
    bodies_pending: bodiesPending,
    ...(unknownFields.length > 0 && { unknown_fields: unknownFields }),
    ...(rules.length > 0 && { rules_active: true }),
    ...(hint !== null && { hint }),
  };
}
