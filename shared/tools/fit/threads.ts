import {
  threadChars,
  type CompactThreadMessage,
  type HeaderRecord,
  type HeaderThreadsResult,
  type ThreadEntry,
  type ThreadMessage,
  type ThreadRecord,
  type ThreadsResult,
  type TwinWarnings,
} from '../results.ts';
import { shareOut } from './batch.ts';
import { rangeWithin, SHORTEST_RANGE, withRange } from './body.ts';
import { headersWithin, omissionsApart } from './headers.ts';
import type { Fitting, Room } from './room.ts';
import { warningsWithin } from './warnings.ts';

type AnyMessage = ThreadMessage | CompactThreadMessage | HeaderRecord;
type Thread = ThreadRecord<AnyMessage>;
type AnyThreadEntry = ThreadEntry<AnyMessage>;

/** The headers of a message may take this much, or a quarter of their thread's room if that is more. */
const USUAL_HEADERS_SIZE = 1500;
const SUBJECT_SIZE = 500;
/** What a message of a compact thread shows only where it has changed. */
const INHERITED = ['subject', 'to', 'cc', 'bcc', 'folders'] as const;

export function shrinkThreads(
  result: ThreadsResult,
  { room }: Fitting<unknown, ThreadsResult>,
): ThreadsResult {
  const { threads, ...envelope } = withFewWarnings(result, room);
  // A length can gain a digit.
  const free = room.size - room.sizeOf({ ...envelope, threads: [] }) - threads.length;
  const shrunk = shrinkEntries(threads, room.part(free)) as ThreadsResult['threads'];
  return { ...envelope, thread_chars: envelope.thread_chars && threadChars(shrunk), threads: shrunk };
}

export function shrinkHeaderThreads(
  result: HeaderThreadsResult,
  { room }: Fitting<unknown, HeaderThreadsResult>,
): HeaderThreadsResult {
  const { threads, ...envelope } = withFewWarnings(result, room);
  const free = room.size - room.sizeOf({ ...envelope, threads: [] });
  return { ...envelope, threads: shrinkEntries(threads, room.part(free)) as HeaderThreadsResult['threads'] };
}

function withFewWarnings<Result extends TwinWarnings>(result: Result, room: Room): Result {
  const { warnings } = result;
  return warnings ? { ...result, warnings: warningsWithin(warnings, room.part(room.size / 4)) } : result;
}

function shrinkEntries(entries: AnyThreadEntry[], room: Room): AnyThreadEntry[] {
  const least = (entry: AnyThreadEntry): AnyThreadEntry => {
    if (!('thread' in entry)) return entry;
    const { thread } = entry;
    const messages = newest(thread, 1).map((message) => {
      const short = withShortHeaders(message, room.part(0));
      return 'body' in short ? withRange(short, 0, SHORTEST_RANGE) : short;
    });
    return { ...entry, thread: showing(thread, messages, room) };
  };
  return shareOut(entries, room, { least, within: entryWithin });
}

/** Fewer old messages, and if the newest alone is too long, a range of its body. */
function entryWithin(entry: AnyThreadEntry, room: Room): AnyThreadEntry {
  if (!('thread' in entry)) return entry;
  const { thread } = entry;
  const around = (messages: AnyMessage[]): AnyThreadEntry => ({
    ...entry,
    thread: showing(thread, messages, room),
  });
  const short = { ...thread, messages: thread.messages.map((message) => withShortHeaders(message, room)) };
  const messages = newest(
    short,
    room.largest(1, short.messages.length, (count) => around(newest(short, count))),
  );
  const [only, second] = messages;
  if (!only || second || !('body' in only)) return around(messages);
  return rangeWithin(only, 0, room, (ranged) => around([ranged]));
}

function withShortHeaders<Message extends AnyMessage>(message: Message, room: Room): Message {
  const share = room.part(Math.max(USUAL_HEADERS_SIZE, room.size / 4));
  if (!('body' in message)) return headersWithin(message, share);
  return { ...headersWithin({ ...message, body: '' }, share), body: message.body };
}

/** In a compact thread, the first of them takes over what it shared with those before it. */
function newest({ messages, people }: Thread, count: number): AnyMessage[] {
  const [first, ...others] = messages.slice(-count);
  if (!first || !people) return messages.slice(-count);
  const earlier = messages.slice(0, messages.length - others.length);
  const inherited = INHERITED.flatMap((name) =>
    Object.entries(earlier.findLast((message) => name in message) ?? {}).filter(
      ([field]) => field === name || field === `${name}_omitted`,
    ),
  );
  return [{ id: first.id, ...Object.fromEntries(inherited), ...(first as object) } as AnyMessage, ...others];
}

/** The thread with these, its newest messages, in place of all that it had. */
function showing(thread: Thread, shown: AnyMessage[], room: Room): Thread {
  const { messages: all, people, ...fields } = thread;
  const dropped = all.length - shown.length;
  const record = { ...fields, ...headersWithin({ subject: fields.subject }, room.part(SUBJECT_SIZE)) };
  if (dropped > 0) {
    record.omitted_message_count += dropped;
    record.thread_content_status = 'partial';
    record.thread_omissions = [...new Set(['older_messages', ...record.thread_omissions])];
  }
  if (people) return { ...record, people: peopleOn(shown, people), messages: shown };
  if (shown.some((message) => 'body' in message)) return { ...record, messages: shown };
  const apart = shown.map(omissionsApart);
  const lacking = apart.flatMap(([{ id }, omissions]) =>
    Object.keys(omissions).length > 0 ? { id, ...omissions } : [],
  );
  return {
    ...record,
    header_omissions: lacking.length > 0 ? lacking : undefined,
    messages: apart.map(([message]) => message),
  };
}

function peopleOn(messages: AnyMessage[], people: Record<string, string>): Record<string, string> {
  const named = new Set(
    messages.flatMap(({ from, to, cc, bcc, reply_to }) => [from, to, cc, bcc, reply_to].flat()),
  );
  return Object.fromEntries(Object.entries(people).filter(([name]) => named.has(name)));
}
