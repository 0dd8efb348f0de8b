import type { SyncTrust } from '../../shared/account.ts';
import { errorBody } from '../../shared/errors.ts';
import type { ArgsOf } from '../../shared/tools/index.ts';
import type { HeaderView } from '../store/views.ts';
import { readAll, type Mailbox } from './context.ts';
import { idsOf } from './format.ts';
import { mailboxOf, notFound } from './locate.ts';
import { mapLimited } from './map-limited.ts';
import { threadPage, type ThreadPage } from './thread-page.ts';

const THREADS_AT_ONCE = 4;

type Args = ArgsOf<'get_thread_metadata'>;

interface ThreadRequest<Box> {
  id: string;
  mailbox: Box | undefined;
}

export function threadRequests<Box extends Mailbox<HeaderView>>(
  args: Args,
  mailboxes: Box[],
): Promise<ThreadRequest<Box>[]> {
  const ids = new Set(args.message_ids ?? [args.message_id ?? args.thread_id ?? '']);
  return Promise.all([...ids].map(async (id) => ({ id, mailbox: await mailboxOf(mailboxes, id) })));
}

/** An entry for each request, in order. In a batch a failure stays in its entry; a single selector's is thrown. */
export function readThreads<View extends HeaderView, Box extends Mailbox<View>>(
  args: Args,
  mailboxes: (Box & Mailbox<View>)[],
  requests: ThreadRequest<Box>[],
  render: (mailbox: Box, view: View, page: ThreadPage) => Promise<object>,
): Promise<{ threads: object[]; trust: SyncTrust[]; messageIds: string[] }> {
  const covered = mailboxes.filter((mailbox) => requests.some((request) => request.mailbox === mailbox));
  return readAll<View, { threads: object[]; trust: SyncTrust[]; messageIds: string[] }>(
    covered,
    async (snapshots) => {
      const firstRequestOf = new Map<string, string>();
      const messageIds: string[] = [];
      const threads = await mapLimited(requests, THREADS_AT_ONCE, async ({ id, mailbox }) => {
        try {
          const view = snapshots.find((snapshot) => snapshot.view.tag === mailbox?.tag)?.view;
          if (!mailbox || !view) throw notFound(id);
          const page = threadPage(view, id, args);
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
      });
      return { threads, trust: snapshots.map(({ trust }) => trust), messageIds };
    },
  );
}
