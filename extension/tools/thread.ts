import { ToolError } from '../../shared/errors.ts';
import type { ArgsOf } from '../../shared/tools/index.ts';
import {
  threadChars,
  type BodyFields,
  type CompactThreadMessage,
  type ThreadMessage,
  type ThreadRecord,
} from '../../shared/tools/results.ts';
import type { Address } from '../mail/model.ts';
import type { ContentRow, ContentView, HeaderRow, HeaderView } from '../store/views.ts';
import { bodyFields, completeBodies } from './body.ts';
import { compactThread } from './compact/thread.ts';
import type { ContentContext, HeaderContext, ToolOutput } from './context.ts';
import { withoutEmptyLists } from './format.ts';
import { headerRecord } from './header-record.ts';
import { requireFullMode } from './locate.ts';
import type { ContentMailbox } from './mailbox.ts';
import { readThreads, threadRequests } from './thread-batch.ts';
import { threadOutline, threadPage, type ThreadPage } from './thread-page.ts';

const COMPACT_QUOTE_LENGTH = 2000;

/** The compact view keeps a quoted tail unasked only if it is short. */
function hasShortTail(content: ContentRow | undefined): boolean {
  const length =
    content?.parts.reduce((sum, { kind, text }) => sum + (kind === 'new' ? 0 : text.length), 0) ?? 0;
  return length > 0 && length <= COMPACT_QUOTE_LENGTH;
}

export async function getThreadMetadata(
  args: ArgsOf<'get_thread_metadata'>,
  { mailboxes }: HeaderContext,
): Promise<ToolOutput<'get_thread_metadata'>> {
  const requests = await threadRequests(args, mailboxes);
  const { threads, trust, messageIds, warnings } = await readThreads(
    args,
    mailboxes,
    requests,
    async (_, view: HeaderView, page) => {
      const rows = await view.headers(page.keys);
      return {
        ...(await threadOutline(view, page, rows)),
        messages: rows.map((row) => headerRecord(view, row)),
      };
    },
  );
  return { value: { sync_trust: trust, warnings, threads }, messageIds };
}

export async function readThread(
  args: ArgsOf<'read_thread'>,
  { mailboxes, signal }: ContentContext,
): Promise<ToolOutput<'read_thread'>> {
  const requests = await threadRequests(args, mailboxes);
  const fetchFailures = new Map<ContentMailbox, string | null>();
  // All that one account lacks is asked for together, which takes the fewest requests.
  await Promise.all(
    mailboxes.map(async (mailbox) => {
      const ids = requests.filter((request) => request.mailbox === mailbox).map(({ id }) => id);
      if (!ids.length) return;
      const keys = await mailbox.read(({ view }) =>
        Promise.resolve(ids.flatMap((id) => readableKeys(view, id, args))),
      );
      fetchFailures.set(mailbox, await completeBodies(mailbox, keys, signal, args.view));
    }),
  );
  const { threads, trust, messageIds, warnings } = await readThreads(
    args,
    mailboxes,
    requests,
    (mailbox, view: ContentView, page) => {
      requireFullMode(view);
      return renderThread(mailbox, view, page, args, fetchFailures.get(mailbox) ?? null);
    },
  );
  if (args.view === 'compact' && trust.length === 1)
    for (const entry of threads) if ('thread' in entry) delete entry.thread.account;
  return { value: { thread_chars: threadChars(threads), sync_trust: trust, warnings, threads }, messageIds };
}

function readableKeys(view: HeaderView, id: string, args: ArgsOf<'read_thread'>): number[] {
  try {
    return view.mode === 'full' ? threadPage(view, id, args).keys : [];
  } catch (error) {
    // The read that follows meets the same refusal, and reports it in the right entry.
    if (error instanceof ToolError) return [];
    throw error;
  }
}

async function renderThread(
  mailbox: ContentMailbox,
  view: ContentView,
  page: ThreadPage,
  args: ArgsOf<'read_thread'>,
  fetchFailure: string | null,
): Promise<ThreadRecord<ThreadMessage | CompactThreadMessage>> {
  const [rows, contents] = await Promise.all([view.headers(page.keys), view.contents(page.keys)]);
  const quotesSomeone = contents.some((content) =>
    content?.parts.some((part) => part.quotedSender !== undefined),
  );
  const earlier = quotesSomeone ? await view.headers(page.older) : [];
  const withBody = async (row: HeaderRow, index: number): Promise<[HeaderRow, BodyFields]> => {
    const opensThread = index === 0 && !page.older.length && !page.followsHidden;
    const wroteEarlier = (sender: string): boolean =>
      page.followsHidden ||
      [...earlier, ...rows.slice(0, index)].some(({ headers }) => isNamed(headers.from, sender));
    // A quoted sender who wrote nothing earlier may be in no other message. The quotes are then kept whole, so that
    // `read_message` can go on from the same offsets.
    const onlyCopy = contents[index]?.parts.some(
      ({ quotedSender }) => quotedSender !== undefined && !wroteEarlier(quotedSender),
    );
    const mayKeep = args.view === 'full' || hasShortTail(contents[index]);
    const body = await bodyFields(mailbox, view, row, contents[index], {
      view: args.view,
      includeQuoted: args.include_quoted || ((opensThread || onlyCopy === true) && mayKeep),
      offset: 0,
      maxChars: args.max_body_chars,
      fetchFailure,
    });
    return [row, body];
  };
  const bodies = await Promise.all(rows.map(withBody));
  const outline = await threadOutline(view, page, rows);
  if (args.view === 'compact') return { ...outline, ...(await compactThread(view, bodies)) };
  // The order of a thread's messages tells what `references` would, so it is left out too.
  const messages = bodies.map(([row, body]) =>
    withoutEmptyLists({ ...headerRecord(view, row), ...body, references: [] }),
  );
  return { ...outline, messages };
}

/** Whether a quoted `From:` line means this person. It may give the address, or only the name in any order. */
function isNamed(person: Address | null, line: string): boolean {
  if (!person) return false;
  const text = line.toLowerCase();
  if (text.includes('@')) return text.split(/[\s<>[\]():;,"']+/).includes(person.email.toLowerCase());
  const words = (name: string): string => (name.match(/[\p{L}\p{N}]+/gu) ?? []).sort().join(' ');
  return person.name !== '' && words(person.name.toLowerCase()) === words(text);
}
