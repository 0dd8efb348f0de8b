/** The pieces of work that polls and sweeps are made of, a page of one folder at a time. */
import type { CachedMessage } from '../provider.ts';
import {
  END_OF_TIME,
  mayUseFeed,
  TOP,
  type FolderCounts,
  type ListingCursor,
  type FolderState,
  type FolderTask,
} from './checkpoint.ts';
import { isRefusal } from './faults.ts';
import { isFeedRefused, isTimeout, readFeed, type FeedPage } from './feed.ts';
import type { Reconciler } from './reconciler.ts';
import { MAX_PAGE, type ListingPage } from './listing.ts';

/** A folder of up to this many messages is listed whole at every look. */
export const HEAD_PAGE = 100;
/** Every poll pays for one such page, so it is kept small. */
const TURN_PAGE = 250;
const TASKS_A_STEP = 8;
/** A large folder's feed is wound forward over several polls, so that no poll takes long. */
const PRIMING_PAGES_A_POLL = 4;
const POLLS_WITHOUT_FEED = 60;
/** Up to here it is cheaper to read a folder from the cache than a span of time over all folders. */
const SMALL_IN_CACHE = 3000;

/** Checks what a task has read against the cache, and resolves to the tasks that follow from it. */
type Settle = () => Promise<FolderTask[]>;

/** Works on the first of `tasks`, and resolves to those that are left. Folders listed whole join `scanned`. */
export async function runTasks(
  reconciler: Reconciler,
  tasks: FolderTask[],
  scanned: string[],
): Promise<FolderTask[]> {
  // All the listing comes first, so that whatever GetItem says is newer than any of it.
  const pending = await reconciler.client.map(tasks.slice(0, TASKS_A_STEP), async (task) => ({
    task,
    settle: await read(reconciler, task, scanned),
  }));
  const next: FolderTask[] = [];
  for (const { task, settle } of pending) next.push(...(reconciler.isFull ? [task] : await settle()));
  return [...next, ...tasks.slice(TASKS_A_STEP)];
}

async function read(reconciler: Reconciler, task: FolderTask, scanned: string[]): Promise<Settle> {
  const folder = reconciler.checkpoint.folders[task.folderId];
  switch (task.kind) {
    case 'drain':
      return () => drain(reconciler, task);
    case 'feed':
    case 'prime':
      return folder ? readChanges(reconciler, task, folder) : then();
    case 'head':
    case 'recount':
    case 'scan':
    case 'turn': {
      if (task.kind === 'recount' && folder && countsAgree(reconciler, task.folderId, folder)) return then();
      const page = await reconciler.list(task.folderId, task.cursor ?? TOP, pageSize(task));
      if (task.kind === 'turn') reconciler.checkpoint.turn = { folderId: task.folderId, cursor: null };
      // The next poll finds that the folder is gone, or counts its mail as unreadable.
      return page ? () => settleListing(reconciler, task, page, scanned) : then();
    }
  }
}

function pageSize({ kind, cursor }: FolderTask): number {
  if (kind === 'turn') return TURN_PAGE;
  return kind === 'head' && !cursor ? HEAD_PAGE : MAX_PAGE;
}

/** By how much a folder's counts exceed the cache's. */
export function gapOf(reconciler: Reconciler, folderId: string, { counts }: FolderState): FolderCounts {
  const cached = reconciler.context.cache.countIn(folderId);
  return { total: counts.total - cached.total, unread: counts.unread - cached.unread };
}

/** True if the gap is none, or no more than the last whole scan left. */
export function countsAgree(reconciler: Reconciler, folderId: string, folder: FolderState): boolean {
  const { total, unread } = gapOf(reconciler, folderId, folder);
  return (total === 0 && unread === 0) || (total === folder.gap?.total && unread === folder.gap.unread);
}

const then =
  (...tasks: FolderTask[]): Settle =>
  () =>
    Promise.resolve(tasks);

async function drain(reconciler: Reconciler, task: FolderTask): Promise<FolderTask[]> {
  const cached = await reconciler.context.cache.inFolder(task.folderId);
  if (!(await reconciler.confirm(cached.map((message) => message.remoteId)))) return [task];
  reconciler.markDrained(task.folderId);
  return [];
}

async function readChanges(reconciler: Reconciler, task: FolderTask, folder: FolderState): Promise<Settle> {
  const { checkpoint } = reconciler;
  const { folderId } = task;
  const instead = task.kind === 'feed' ? then({ kind: 'head', folderId }) : then();
  if (!mayUseFeed(checkpoint, folder)) return instead;
  const { failures } = reconciler.client;
  try {
    const page = await readFeed(reconciler.client, folderId, folder.feed?.state ?? null, reconciler.context);
    failures.clear(`feed ${folderId}`);
    return () => settleChanges(reconciler, task, folder, page);
  } catch (error) {
    if (isRefusal(error, 'dead_state')) {
      delete folder.feed;
      // A state that dies while it is being wound forward would do so again.
      if (task.kind === 'feed') return then({ kind: 'head', folderId }, { kind: 'prime', folderId });
    }
    const later = checkpoint.polls + POLLS_WITHOUT_FEED;
    if (isRefusal(error, 'dead_state', 'gone', 'folder_gone', 'denied', 'other', 'cut_off', 'crashed'))
      folder.feedOffUntil = later;
    else if (isFeedRefused(error)) checkpoint.feedOffUntil = later;
    // Starting the feed of a huge folder can time out every time, and polls can do without it.
    else if (isTimeout(error) && !folder.feed) checkpoint.primingOffUntil = later;
    else if (isTimeout(error) && failures.lasts(`feed ${folderId}`)) folder.feedOffUntil = later;
    else throw error;
    return instead;
  }
}

async function settleChanges(
  reconciler: Reconciler,
  task: FolderTask,
  folder: FolderState,
  page: FeedPage,
): Promise<FolderTask[]> {
  const { kind, folderId } = task;
  const pages = (task.pages ?? 0) + 1;
  const emptyPages = page.changes.length === 0 ? (task.emptyPages ?? 0) + 1 : 0;
  const isLast = page.isLast || emptyPages > 1;
  if (kind === 'prime') {
    // The first pass is skipped over: one scan after it covers the same ground, and gives the times too.
    folder.feed = { state: page.state, live: isLast };
    if (isLast) return [{ kind: 'scan', folderId }];
    return pages < PRIMING_PAGES_A_POLL ? [{ ...task, pages, emptyPages }] : [];
  }
  const cached = await reconciler.context.cache.lookup(page.changes.map((change) => change.id));
  const suspects = page.changes.filter(({ type, id, version }, index) => {
    const message = cached[index];
    if (type === 'Create') return message?.version !== version || message.folderIds[0] !== folderId;
    // The feed's ids may be of the kind that the cache does not hold, which GetItem takes too.
    return type !== 'Delete' || message !== undefined || isUnreadable(reconciler, id);
  });
  if (!(await reconciler.confirm(suspects.map((change) => change.id)))) return [task];
  folder.feed = { state: page.state, live: true };
  return isLast ? [] : [{ ...task, pages, emptyPages }];
}

async function settleListing(
  reconciler: Reconciler,
  task: FolderTask,
  page: ListingPage,
  scanned: string[],
): Promise<FolderTask[]> {
  const { checkpoint, context } = reconciler;
  const { kind, folderId } = task;
  const from = task.cursor ?? TOP;
  const to = page.rows.at(-1)?.after ?? from;
  // What the backfill has yet to reach is left to it.
  const isBackfilling = kind === 'head' && checkpoint.folders[folderId]?.backfill !== undefined;
  const reached = isBackfilling ? Math.min(checkpoint.listedSince, context.now()) : -Infinity;
  const floor = Math.max(context.notBefore ?? -Infinity, reached);

  const wanted = page.rows.filter(
    (row) =>
      (row.receivedAt ?? Infinity) >= floor &&
      (kind === 'scan' || kind === 'recount' || !isUnreadable(reconciler, row.id)),
  );
  const differing = await reconciler.differing(wanted.map((row) => ({ ...row, folderId })));
  const listed = new Set(page.rows.map((row) => row.id));
  const expected = await cachedWithin(reconciler, folderId, from, to, page.isLast);
  const unlisted = expected.map((message) => message.remoteId).filter((id) => !listed.has(id));
  if (!(await reconciler.confirm([...differing, ...unlisted]))) return [task];

  if (page.isLast || (to.ordered && to.time < floor)) {
    if (!isBackfilling && kind !== 'turn') scanned.push(folderId);
    return [];
  }
  if (kind === 'turn') {
    checkpoint.turn = { folderId, cursor: to };
    return [];
  }
  const goesOn = kind !== 'head' || reconciler.isNews(page.rows.at(-1)?.id ?? '');
  return goesOn && (to.ordered || !isBackfilling) ? [{ ...task, cursor: to }] : [];
}

/** The cached messages that a page from `from` to `to` should have listed. A few too many do no harm. */
async function cachedWithin(
  { context: { cache } }: Reconciler,
  folderId: string,
  from: ListingCursor,
  to: ListingCursor,
  isLast: boolean,
): Promise<CachedMessage[]> {
  if (!to.ordered) {
    // Any message could have been on an earlier page, so all are asked for only if the cache holds too many.
    const isWorthAsking = from.offset === 0 || cache.countIn(folderId).total > to.offset;
    return isLast && isWorthAsking ? cache.inFolder(folderId) : [];
  }
  const after = isLast ? -END_OF_TIME : to.time;
  const before = from.time + 1;
  const candidates =
    cache.countIn(folderId).total <= SMALL_IN_CACHE
      ? await cache.inFolder(folderId)
      : await cache.between(after, before);
  return candidates.filter(
    ({ folderIds, receivedAt }) => folderIds[0] === folderId && receivedAt > after && receivedAt < before,
  );
}

const isUnreadable = (reconciler: Reconciler, id: string): boolean =>
  reconciler.checkpoint.unreadable.some((entry) => entry.id === id);
