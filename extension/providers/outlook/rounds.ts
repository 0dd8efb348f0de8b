/** Which folders a poll or a sweep looks at, and when it is over. */
import type { Step } from '../provider.ts';
import type { WaitingPages } from './backfill.ts';
import { mayUseFeed, TOP, type Checkpoint, type Counts, type FolderState, type Task } from './checkpoint.ts';
import type { CountedFolder, Tree } from './folders.ts';
import type { Ledger } from './ledger.ts';
import { MAX_PAGE } from './listing.ts';
import { countsAgree, gapOf, HEAD_PAGE, runTasks } from './tasks.ts';

/** Flagging a message moves no count, so each poll also looks at this many folders in turn. */
const FOLDERS_IN_TURN = 8;
const RETRIES_A_POLL = 50;

export async function poll(ledger: Ledger, waiting: WaitingPages): Promise<Step> {
  const { checkpoint } = ledger;
  const isNew = !checkpoint.poll;
  const round = (checkpoint.poll ??= { tasks: await planPoll(ledger, waiting), scanned: [] });
  // The counts can be compared only when the cache holds all that was found.
  if (round.tasks.length === 0) round.tasks = await compareCounts(ledger, round.scanned);
  const hadTasks = round.tasks.length > 0;
  round.tasks = await runTasks(ledger, round.tasks, round.scanned);
  if (isNew) {
    const due = checkpoint.unreadable.filter((entry) => entry.dueAt <= checkpoint.polls);
    await ledger.confirm(due.slice(0, RETRIES_A_POLL).map((entry) => entry.id));
  }
  const isSettled = round.tasks.length === 0 && ledger.changes === 0;
  const done = isSettled && (!hadTasks || foldersOutOfStep(ledger).length === 0);
  if (done) delete checkpoint.poll;
  return ledger.toStep(done);
}

export async function sweep(ledger: Ledger): Promise<Step> {
  const { checkpoint } = ledger;
  const tasks = await runTasks(ledger, checkpoint.sweep ?? (await planSweep(ledger)), []);
  if (tasks.length > 0) checkpoint.sweep = tasks;
  else delete checkpoint.sweep;
  return ledger.toStep(tasks.length === 0);
}

async function planSweep(ledger: Ledger): Promise<Task[]> {
  const tree = await ledger.loadTree();
  // Scans try the unreadable messages that are still listed, and the next poll tries the rest.
  for (const entry of ledger.checkpoint.unreadable) entry.dueAt = 0;
  const scans = tree.folders
    .filter((folder) => holdsAny(ledger, folder))
    .map((folder): Task => ({ kind: 'scan', folderId: folder.id }));
  return [...scans, ...drains(ledger, tree)];
}

async function planPoll(ledger: Ledger, waiting: WaitingPages): Promise<Task[]> {
  const { checkpoint } = ledger;
  const tree = await ledger.loadTree();
  const others = tree.folders.filter((folder) => folder.role !== 'inbox' && holdsAny(ledger, folder));
  const first = (checkpoint.polls++ * FOLDERS_IN_TURN) % Math.max(1, others.length);
  const inTurn = new Set([...others, ...others].slice(first, first + FOLDERS_IN_TURN));

  const known = checkpoint.folders;
  checkpoint.folders = {};
  const tasks = tree.folders.flatMap((folder) => {
    const before = known[folder.id];
    const counts = { total: folder.total, unread: folder.unread };
    const state: FolderState = { ...before, counts, changeKey: folder.changeKey };
    checkpoint.folders[folder.id] = state;
    const hasMoved = !before || !isSame(before.counts, counts) || before.changeKey !== folder.changeKey;
    if (hasMoved) waiting.delete(folder.id);
    const isDue = hasMoved || folder.role === 'inbox' || inTurn.has(folder);
    return isDue ? visit(checkpoint, folder, state, hasMoved) : [];
  });
  return [...tasks, ...nextTurn(ledger), ...drains(ledger, tree)];
}

/** Without a feed, a new flag below a folder's first page shows only when the polls have come round to it. */
function nextTurn({ checkpoint, context }: Ledger): Task[] {
  const ids = Object.entries(checkpoint.folders)
    .filter(([id, state]) => !state.backfill && context.cache.countIn(id).total > HEAD_PAGE)
    .filter(([, state]) => !mayUseFeed(checkpoint, state) || (!mayPrime(checkpoint) && !state.feed?.live))
    .map(([id]) => id);
  const at = ids.indexOf(checkpoint.turn?.folderId ?? '');
  const cursor = at >= 0 ? checkpoint.turn?.cursor : null;
  const folderId = ids[cursor ? at : (at + 1) % ids.length];
  return folderId === undefined ? [] : [{ kind: 'turn', folderId, cursor: cursor ?? TOP }];
}

function visit(checkpoint: Checkpoint, folder: CountedFolder, state: FolderState, hasMoved: boolean): Task[] {
  const folderId = folder.id;
  if (state.backfill) return [{ kind: 'head', folderId }];
  const hasFeed = mayUseFeed(checkpoint, state);
  if (hasFeed && state.feed?.live) return [{ kind: 'feed', folderId }];
  const listing: Task = { kind: hasMoved && folder.total <= MAX_PAGE ? 'scan' : 'head', folderId };
  // One request lists a small folder whole, so a feed would only add its state to the checkpoint.
  const needsFeed = folder.role === 'inbox' || folder.total > HEAD_PAGE;
  return needsFeed && hasFeed && mayPrime(checkpoint) ? [listing, { kind: 'prime', folderId }] : [listing];
}

const mayPrime = ({ polls, primingOffUntil }: Checkpoint): boolean => polls >= primingOffUntil;

const drains = (ledger: Ledger, tree: Tree): Task[] =>
  ledger.deletedFolders(tree).map((folder) => ({ kind: 'drain', folderId: folder.id }));

const holdsAny = (ledger: Ledger, folder: CountedFolder): boolean =>
  folder.total > 0 || ledger.context.cache.countIn(folder.id).total > 0;

/** The scans that the counts call for. A difference that a scan did not mend is remembered as the folder's gap. */
async function compareCounts(ledger: Ledger, scanned: string[]): Promise<Task[]> {
  const suspects = foldersOutOfStep(ledger);
  if (suspects.length === 0) return [];
  const now = new Map((await ledger.loadTree()).folders.map((folder) => [folder.id, folder]));
  return suspects.flatMap(({ folderId, state, gap }): Task[] => {
    const current = now.get(folderId);
    // Mail came or went during this poll. The next one compares again.
    if (!current || !isSame(current, state.counts)) return [];
    if (scanned.includes(folderId)) {
      state.gap = gap;
      // Counts that cannot be trusted then cost no more than a page a poll.
      const pages = Math.floor(ledger.context.cache.countIn(folderId).total / MAX_PAGE);
      state.restUntil = ledger.checkpoint.polls + pages;
      return [];
    }
    scanned.push(folderId);
    return [{ kind: 'recount', folderId }];
  });
}

function foldersOutOfStep(ledger: Ledger): { folderId: string; state: FolderState; gap: Counts }[] {
  return Object.entries(ledger.checkpoint.folders).flatMap(([folderId, state]) => {
    if (state.backfill) return [];
    const gap = gapOf(ledger, folderId, state);
    if (gap.total === 0 && gap.unread === 0) delete state.gap;
    const isResting = ledger.checkpoint.polls < (state.restUntil ?? 0);
    return isResting || countsAgree(ledger, folderId, state) ? [] : [{ folderId, state, gap }];
  });
}

const isSame = (a: Counts, b: Counts): boolean => a.total === b.total && a.unread === b.unread;
