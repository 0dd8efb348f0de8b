/** Lists the folders newest first: the first page of each, and then always the one that has the newest mail left. */
import type { Step, SweepScope } from '../provider.ts';
import { afterSweepPage } from '../sweep-plan.ts';
import { END_OF_TIME, type FolderTask } from './checkpoint.ts';
import type { Reconciler } from './reconciler.ts';
import { drains, holdsAny, runTasks } from './tasks.ts';

const timeOf = ({ cursor }: FolderTask): number => cursor?.time ?? END_OF_TIME;

export async function sweep(reconciler: Reconciler, scope: SweepScope): Promise<Step> {
  const { checkpoint } = reconciler;
  const tasks = (checkpoint.sweep ?? (await plan(reconciler))).toSorted((a, b) => timeOf(b) - timeOf(a));
  const unbegun = tasks.filter(({ cursor }) => !cursor);
  const due = unbegun.length > 0 ? unbegun : tasks.slice(0, 1);
  const left = [...(await runTasks(reconciler, due, [])), ...tasks.filter((task) => !due.includes(task))];
  // First pages are not charged, so that every sweep reaches every folder.
  const listed = unbegun.length > 0 ? 0 : reconciler.rowsListed;
  Object.assign(checkpoint, afterSweepPage(checkpoint, scope, listed, left.length > 0 ? left : null));
  return reconciler.toStep(checkpoint.sweep === null);
}

async function plan(reconciler: Reconciler): Promise<FolderTask[]> {
  const tree = await reconciler.loadTree();
  // The sweep tries the unreadable messages that it lists, and the next poll tries the rest.
  for (const entry of reconciler.checkpoint.unreadable) entry.dueAt = 0;
  const listings = tree.folders
    .filter((folder) => holdsAny(reconciler, folder))
    .map((folder): FolderTask => ({ kind: 'sweep', folderId: folder.id }));
  return [...listings, ...drains(reconciler, tree)];
}
