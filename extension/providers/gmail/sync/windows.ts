/**
 * Lists the mailbox by date. A row carries the date of its newest message before the window's end, so one reply
 * holds every message between its last row's date and that end, whatever arrives or leaves meanwhile.
 */
import { ProviderError } from '../../errors.ts';
import { ALL_MAIL, cacheSize, isUserLabel } from '../labels.ts';
import type { ListQuery } from '../transport/requests.ts';
import type { ListReply } from '../replies/list.ts';
import type { WireThread } from '../replies/records.ts';
import type { Visit } from '../transport/visit.ts';
import type { WindowCursor } from './checkpoint.ts';

export const PAGE_SIZE = 100;
const WIDE_PAGE_SIZE = 500;
/** A message has two times, when it arrived and when it was stored, and a search may go by either. */
export const DATE_SLACK = 60_000;
/** March 1973. A shorter number after `before:` could be taken for a year or a date. */
const EARLIEST_SECOND = 100_000_000;

export interface DateWindow extends Pick<
  ListReply,
  'threads' | 'oddRows' | 'syncVersion' | 'labels' | 'totals'
> {
  at: WindowCursor;
  /** Every message with `after < date < before` is listed. */
  after: number;
  before: number;
  /** Null at the end of the mailbox. */
  next: WindowCursor | null;
  /** Gmail would not list all the threads of one second, and the rest of them were passed over. */
  skipped: boolean;
  /** It holds the last window's last row at the same version, so it is of the same mailbox. */
  anchored: boolean;
}

export const queryBefore = (seconds: number | null, label = 'anywhere'): string =>
  seconds === null ? `in:${label}` : `in:${label} before:${seconds}`;

/** The end of the first window that holds `date`. */
export const secondAfter = (date: number): number => Math.max(EARLIEST_SECOND, Math.floor(date / 1000) + 1);

const anchorOf = ({ id, version }: WireThread): string | null =>
  version === null ? null : `${id} ${version}`;

export const unsteady = (what: string): ProviderError => new ProviderError('busy', `Gmail's list ${what}.`);

const hasMore = (reply: ListReply): boolean => reply.hasMore || (reply.exactTotal ?? 0) > reply.rowCount;

function passes(threads: WireThread[], before: number | null): boolean {
  const last = threads.at(-1);
  return last !== undefined && (before === null || secondAfter(last.dateMs) < before);
}

function inDateOrder(threads: WireThread[]): boolean {
  const rises = threads.filter(
    (row, index) => row.dateMs > (threads[index - 1]?.dateMs ?? Infinity) + DATE_SLACK,
  );
  return rises.length <= Math.max(1, threads.length / 10);
}

function datedBefore(row: WireThread, end: number): WireThread {
  const dates = row.messages.map(({ dateMs }) => dateMs).filter((date) => date < end);
  return row.dateMs < end || dates.length === 0 ? row : { ...row, dateMs: Math.max(...dates) };
}

/** Paging by date would skip mail in a list sorted by relevance, or in one that ignored the window. */
async function listBefore(
  visit: Visit,
  { before, label }: WindowCursor,
  paging: Pick<ListQuery, 'size' | 'page'>,
): Promise<ListReply> {
  const reply = await visit.list({ query: queryBefore(before, label), ...paging });
  const end = (before ?? Infinity) * 1000;
  // Gmail might sort a row by its newest match, and yet show the date of its newest message.
  const redated = reply.threads.map((row) => datedBefore(row, end));
  const threads = [reply.threads, redated].find(inDateOrder);
  if (!threads)
    throw new ProviderError('protocol', 'bv reply: expected rows newest first, found another order');
  if (threads.length > 0 && redated.every(({ dateMs }) => dateMs > end + DATE_SLACK)) {
    throw new ProviderError(
      'protocol',
      'bv reply: expected rows before the date asked for, found later ones',
    );
  }
  return { ...reply, threads };
}

/** Gets past a second that fills a whole page: by a wider page, then by page numbers, of which little is known. */
async function listCrowded(visit: Visit, at: WindowCursor): Promise<{ reply: ListReply; skipped: boolean }> {
  const first = await listBefore(visit, at, { size: WIDE_PAGE_SIZE });
  const size = first.rowCount;
  if (size === 0) throw unsteady('came empty where it had shown mail');
  const rows = new Map(first.threads.map((thread) => [thread.id, thread]));
  const oddRows = [...first.oddRows];
  let latest = { ...first, hasMore: hasMore(first) };
  let skipped = false;
  let pageIsOffset = false;
  for (let page = 1; latest.hasMore && !passes(latest.threads, at.before) && !skipped; page += 1) {
    latest = await listBefore(visit, at, { size, page: pageIsOffset ? rows.size : page });
    if (latest.syncVersion !== first.syncVersion) throw unsteady('changed between two pages');
    if (latest.rowCount < (latest.hasMore ? size : 1)) throw unsteady('came with a short page');
    pageIsOffset ||= page === 1 && size > 2 && latest.threads[0]?.id === first.threads[1]?.id;
    const known = rows.size;
    for (const thread of latest.threads) rows.set(thread.id, thread);
    oddRows.push(...latest.oddRows);
    skipped = latest.hasMore && rows.size === known;
  }
  const threads = [...rows.values()];
  const rowCount = threads.length + oddRows.length;
  return {
    reply: { ...latest, threads, oddRows, rowCount, labels: first.labels, totals: first.totals },
    skipped,
  };
}

function hasNewLabel({ context }: Visit, { threads }: ListReply): boolean {
  const known = new Set(context.cache.folders().map(({ id }) => id));
  return threads.some(({ messages }) =>
    messages.some(({ labels }) => labels?.some((id) => isUserLabel(id) && !known.has(id))),
  );
}

/** Null for an empty page, which proves nothing. */
export async function tryWindow(visit: Visit, at: WindowCursor): Promise<DateWindow | null> {
  const narrow = await listBefore(visit, at, { size: PAGE_SIZE });
  if (narrow.threads.length === 0)
    return at.before === null && !at.label ? emptyMailbox(visit, at, narrow) : null;
  const crowded = hasMore(narrow) && !passes(narrow.threads, at.before);
  const { reply, skipped } = crowded ? await listCrowded(visit, at) : { reply: narrow, skipped: false };

  const last = reply.threads.at(-1);
  let next: WindowCursor | null = null;
  if (last && hasMore(reply)) {
    const before = Math.min(secondAfter(last.dateMs), (at.before ?? Infinity) - 1);
    if (before >= EARLIEST_SECOND) next = { ...at, before, previous: at.before, anchor: anchorOf(last) };
  }
  return {
    ...(!reply.labels && hasNewLabel(visit, reply) ? await withLabels(visit, reply) : reply),
    at,
    after: last && hasMore(reply) ? last.dateMs + (skipped ? 1000 : 0) : -Infinity,
    before: at.before === null ? Infinity : at.before * 1000,
    next,
    skipped,
    anchored: !crowded && at.anchor !== null && reply.threads.some((row) => anchorOf(row) === at.anchor),
  };
}

/** A search may come without the labels and their counts; the inbox view has them. */
export async function withLabels<Reply extends Pick<ListReply, 'labels' | 'totals'>>(
  visit: Visit,
  reply: Reply,
): Promise<Reply> {
  if (reply.labels && reply.totals) return reply;
  const inbox = await visit.list({ query: 'in:^i', size: 1, inbox: true });
  return { ...reply, labels: reply.labels ?? inbox.labels, totals: reply.totals ?? inbox.totals };
}

/** An empty list is believed only when Gmail's counts agree with it. */
async function emptyMailbox(visit: Visit, at: WindowCursor, empty: ListReply): Promise<DateWindow | null> {
  if (empty.hasMore) return null;
  const reply = await withLabels(visit, empty);
  const agreed = reply.totals
    ? ALL_MAIL in reply.totals && Object.values(reply.totals).every((total) => total === 0)
    : reply.exactTotal === 0 && cacheSize(visit.context.cache) === 0;
  if (!agreed) return null;
  return { ...reply, at, after: -Infinity, before: Infinity, next: null, skipped: false, anchored: false };
}

/**
 * Windows overlap by a row, so an empty one means a fault, or that the oldest mail was deleted meanwhile. Only a
 * page with rows can say which: an earlier window is listed again.
 */
export async function listWindow(visit: Visit, at: WindowCursor): Promise<DateWindow> {
  for (const before of new Set([at.before, at.previous, null])) {
    const window = await tryWindow(
      visit,
      before === at.before ? at : { before, previous: null, anchor: null },
    );
    if (!window) continue;
    if (before !== at.before && window.next?.before === at.before) break;
    return before === null ? withLabels(visit, window) : window;
  }
  // The slot may have turned into another account.
  await visit.confirmOwner();
  throw unsteady('came empty where there should be mail');
}

/** How many gaps the window has: rows that were not understood, and a second that was passed over. */
export const gapsIn = ({ oddRows, skipped }: DateWindow): number => oddRows.length + Number(skipped);

/** Where to go on, unless the mailbox or the sync window ends here. */
export const nextWithin = (window: DateWindow, notBefore: number | null): WindowCursor | null =>
  notBefore !== null && window.after < notBefore ? null : window.next;
