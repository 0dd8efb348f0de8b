import { ToolError } from '../../shared/errors.ts';
import type { ThreadArgs } from '../../shared/tools/index.ts';
import type { ThreadRecord } from '../../shared/tools/results.ts';
import { parseDate } from '../search/query/dates.ts';
import { readAt } from '../search/query/query.ts';
import { Flag } from '../store/flags.ts';
import type { HeaderRow, HeaderView } from '../store/views.ts';
import { idsOf } from './format.ts';
import { keyOf, keyOfRfcId, notFound, requireMessage } from './locate.ts';

/** The part of a thread that a call asks for. */
export interface ThreadPage {
  threadId: string;
  /** The messages that the call's id and its `before_message_id` were taken for. */
  named: number;
  before: number | undefined;
  /** Oldest first. */
  keys: number[];
  /** The visible messages before the page. */
  older: number[];
  newerCount: number;
  /** A rule hides a message that is older than the page's first. */
  followsHidden: boolean;
}

/** The time from which a call wants messages. */
export function earliestWanted({ after }: ThreadArgs): number {
  if (!after?.trim()) return -Infinity;
  return readAt(
    () => 'after',
    () => parseDate(after),
  );
}

/** `twins` are the messages that `before_message_id` can mean. One in this thread is taken. */
export function threadPage(view: HeaderView, id: string, args: ThreadArgs, twins: string[] = []): ThreadPage {
  const { columns } = view;
  const key = keyOf(view, id);
  if (key === undefined) throw notFound(id);
  const members = columns.membersOf(columns.thread[key]);
  const visible = members.filter((member) => columns.has(member, Flag.visible));
  const twin =
    twins.length > 1 ? visible.find((member) => twins.includes(idsOf(view, member).id)) : undefined;
  const end =
    args.before_message_id === undefined
      ? visible.length
      : visible.indexOf(twin ?? requireMessage(view, args.before_message_id));
  if (end < 0) {
    const hint =
      'Page through one thread at a time, giving the id of the oldest message that you have of it.';
    throw new ToolError('invalid_input', 'before_message_id is not a message of this thread.', hint);
  }
  const earliest = earliestWanted(args);
  const tooOld = visible.findLastIndex((member) => (columns.receivedAt[member] ?? 0) < earliest) + 1;
  const start = Math.min(end, Math.max(tooOld, end - args.max_messages));
  const keys = visible.slice(start, end);
  return {
    threadId: idsOf(view, key).thread_id,
    named: key,
    before: visible[end],
    keys,
    older: visible.slice(0, start),
    newerCount: visible.length - end,
    followsHidden: members.indexOf(keys[0] ?? key) > start,
  };
}

/** All of a thread's record but its messages. */
export async function threadOutline(
  view: HeaderView,
  { threadId, keys, older, newerCount }: ThreadPage,
  rows: HeaderRow[],
): Promise<Omit<ThreadRecord<never>, 'messages'>> {
  const [named] = rows.length > 0 ? rows : await view.headers(older.slice(-1));
  const omissions = [
    ...(older.length ? ['older_messages'] : []),
    ...(newerCount ? ['newer_messages'] : []),
    ...(lacksAncestors(view, older, rows) ? ['ancestors_not_mirrored'] : []),
  ];
  return {
    thread_id: threadId,
    account: view.address,
    subject: named?.headers.subject ?? null,
    message_count: older.length + keys.length + newerCount,
    omitted_message_count: older.length + newerCount,
    thread_content_status: omissions.length ? 'partial' : 'complete',
    thread_omissions: omissions,
  };
}

/** Whether these messages answer mail that the cache does not have. */
function lacksAncestors(view: HeaderView, older: number[], rows: HeaderRow[]): boolean {
  const { columns } = view;
  const inPage = new Set(rows.map((row) => row.headers.rfcMessageId));
  // Once a message of unknown Message-ID has gone before, any later reference may be to it.
  if (older.some((key) => !columns.has(key, Flag.headersComplete))) return false;
  for (const { key, headers } of rows) {
    const ancestors = [
      ...(headers.references ?? []),
      ...(headers.inReplyTo === null ? [] : [headers.inReplyTo]),
    ];
    if (ancestors.some((id) => !inPage.has(id) && keyOfRfcId(view, id) === undefined)) return true;
    if (!columns.has(key, Flag.headersComplete)) return false;
  }
  return false;
}
