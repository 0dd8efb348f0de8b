/**
 * A Gmail list gives one subject for a thread, that of its first message, and it stands in for those of the others.
 * Under hiding rules it may do so only while that first message is cached and visible.
 */
import { hash53 } from '../../shared/ids.ts';
import type { AccountCache, CacheWriter } from '../store/account-cache.ts';
import type { Batch } from '../store/batch.ts';
import { Flag } from '../store/flags.ts';
import { isMarker } from '../store/records.ts';
import type { HeaderRow } from '../store/views.ts';
import { UNKNOWN_VERSION, type StoredRow } from './filing.ts';

const KEYS_PER_BATCH = 1000;

const mayBorrow = (batch: Batch, key: number): boolean =>
  batch.has(key, Flag.visible) && !batch.has(key, Flag.headersComplete);

/** For the threads that a listing has touched, before its batch commits. */
export async function withholdListedSubjects(cache: AccountCache, batch: Batch): Promise<void> {
  if (batch.state.policy.rules.length === 0) return;
  const { columns } = cache;
  const keys = [...batch.headers.keys()];
  const withdrawn = keys.filter((key) => columns.has(key, Flag.visible) && !batch.has(key, Flag.visible));
  const threads = new Set(withdrawn.map((key) => columns.thread[key] ?? 0));
  await withhold(cache, batch, [...keys, ...[...threads].flatMap((thread) => columns.membersOf(thread))]);
}

/** For all stored mail, once every message has been judged by new rules. */
export async function withholdStoredSubjects(cache: AccountCache, writer: CacheWriter): Promise<void> {
  if (cache.state.policy.rules.length === 0 || cache.tally.incomplete === 0) return;
  for (let start = 0; start < cache.columns.count; start += KEYS_PER_BATCH) {
    const batch = writer.newBatch();
    const keys = Array.from({ length: KEYS_PER_BATCH }, (_, index) => start + index);
    await withhold(cache, batch, keys);
    if (batch.headers.size > 0) await writer.commit(batch);
  }
}

async function withhold(cache: AccountCache, batch: Batch, keys: number[]): Promise<void> {
  const { columns } = cache;
  const borrowers = [...new Set(keys)].filter((key) => mayBorrow(batch, key));
  const unwritten = borrowers.filter((key) => !batch.headers.has(key));
  const written = [...batch.headers.values()].filter((row) => row !== null);
  const newKeys = new Map(written.map(({ remoteId, key }) => [remoteId, key]));
  const rows: (StoredRow | null | undefined)[] = [
    ...borrowers.map((key) => batch.headers.get(key)),
    ...(await cache.rows(unwritten)),
  ];
  for (const row of rows) {
    // Mail that names its recipients came with its own subject.
    if (!row || isMarker(row) || row.headers.subject === null || row.headers.to !== null) continue;
    const lender = row.subjectOf
      ? (newKeys.get(row.subjectOf) ?? columns.keyOf(hash53(row.subjectOf)))
      : await presumedLender(cache, row);
    if (lender !== undefined && batch.has(lender, Flag.visible)) continue;
    // A listing can put a wrong presumption right.
    const version = row.subjectOf ? row.version : UNKNOWN_VERSION;
    batch.putHeader({ ...row, version, headers: { ...row.headers, subject: null }, redacted: false }, true);
    if (columns.has(row.key, Flag.visible)) batch.purge(row.key);
  }
}

/** The oldest cached message of the thread, unless that one answers another. */
async function presumedLender(cache: AccountCache, row: HeaderRow): Promise<number | undefined> {
  const { columns } = cache;
  const timeOf = (key: number): number => columns.receivedAt[key] ?? 0;
  const oldest = columns
    .membersOf(columns.thread[row.key])
    .reduce((first, key) => (timeOf(key) < timeOf(first) ? key : first), row.key);
  const [first] = oldest === row.key ? [row] : await cache.rows([oldest]);
  return first && !isMarker(first) && first.headers.inReplyTo === null ? oldest : undefined;
}
