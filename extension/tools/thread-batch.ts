import type { SyncTrust } from '../../shared/account.ts';
import { errorBody } from '../../shared/errors.ts';
import type { ThreadArgs } from '../../shared/tools/index.ts';
import type { ThreadEntry, ThreadRecord } from '../../shared/tools/results.ts';
import { twinWarnings } from '../../shared/tools/twins.ts';
import type { HeaderView } from '../store/views.ts';
import { idsOf, unlessEmpty } from './format.ts';
import { mailboxOf, notFound } from './locate.ts';
import { readAll, type Mailbox } from './mailbox.ts';
import { earliestWanted, threadPage, type ThreadPage } from './thread-page.ts';
import { twinsOf } from './twins.ts';

interface ThreadBatch<Message> {
  threads: ThreadEntry<Message>[];
  trust: SyncTrust[];
  messageIds: string[];
  warnings: string[] | undefined;
}

interface ThreadRequest<Box> {
  id: string;
  mailbox: Box | undefined;
}

export function threadRequests<Box extends Mailbox<HeaderView>>(
  args: ThreadArgs,
  mailboxes: Box[],
): Promise<ThreadRequest<Box>[]> {
  // A date that cannot be read is a fault of the call, and not of each entry.
  earliestWanted(args);
  const ids = new Set(args.message_ids ?? [args.message_id ?? args.thread_id ?? '']);
  return Promise.all([...ids].map(async (id) => ({ id, mailbox: await mailboxOf(mailboxes, id) })));
}

/** An entry for each request, in order. In a batch a failure stays in its entry; a single selector's is thrown. */
export async function readThreads<View extends HeaderView, Box extends Mailbox<View>, Message>(
  args: ThreadArgs,
  mailboxes: (Box & Mailbox<View>)[],
  requests: ThreadRequest<Box>[],
  render: (mailbox: Box, view: View, page: ThreadPage) => Promise<ThreadRecord<Message>>,
): Promise<ThreadBatch<Message>> {
  const covered = mailboxes.filter((mailbox) => requests.some((request) => request.mailbox === mailbox));
  const [twinsOfEnd, ...twins] = await Promise.all(
    [args.before_message_id, ...requests.map(({ id }) => id)].map((id) => twinsOf(mailboxes, id)),
  );
  return readAll<View, ThreadBatch<Message>>(covered, async (snapshots) => {
    const firstRequestOf = new Map<string, string>();
    const messageIds: string[] = [];
    const warnings = new Set<string>();
    const threads = await Promise.all(
      requests.map(async ({ id, mailbox }, place): Promise<ThreadEntry<Message>> => {
        try {
          const view = snapshots.find((snapshot) => snapshot.view.tag === mailbox?.tag)?.view;
          if (!mailbox || !view) throw notFound(id);
          const page = threadPage(view, id, args, twinsOfEnd);
          const warn = (ids: string[] = [], key: number | undefined): void => {
            if (key !== undefined)
              for (const text of twinWarnings(ids, idsOf(view, key).id)) warnings.add(text);
          };
          warn(twins[place], page.named);
          warn(twinsOfEnd, page.before);
          const earlier = firstRequestOf.get(page.threadId);
          if (earlier !== undefined) return { requested_id: id, same_thread_as: earlier };
          // `render` refuses at once what it will not read, so that a refused thread is never pointed to.
          const rendering = render(mailbox, view, page);
          firstRequestOf.set(page.threadId, id);
          messageIds.push(...page.keys.map((key) => idsOf(view, key).id));
          return { requested_id: id, thread: await rendering };
        } catch (error) {
          if (!args.message_ids) throw error;
          return { requested_id: id, error: errorBody(error) };
        }
      }),
    );
    return {
      threads,
      trust: snapshots.map(({ trust }) => trust),
      messageIds,
      warnings: unlessEmpty([...warnings]),
    };
  });
}
