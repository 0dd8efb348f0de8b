import type { AccountStatus } from '../control/commands.ts';
import type { Account } from '../sync/account.ts';
import { SECOND } from '../sync/clock.ts';

type Progress = AccountStatus['progress'];

/** Where each account stood when its present phase was first looked at. */
const baselines = new WeakMap<Account, { phase: string; at: number; done: number }>();

/** How far the first sync is, or a rebuilding of the index, and the time left at the rate seen so far. */
export function progressOf(account: Account): Progress {
  const stand = standOf(account);
  if (!stand) {
    baselines.delete(account);
    return null;
  }
  const { phase, done, total } = stand;
  const now = account.connection.clock.now();
  let baseline = baselines.get(account);
  if (baseline?.phase !== phase || baseline.done > done)
    baselines.set(account, (baseline = { phase, at: now, done }));
  const perSecond = (done - baseline.done) / ((now - baseline.at) / SECOND);
  return {
    phase,
    done,
    total,
    secondsLeft: total !== null && perSecond > 0 ? Math.ceil((total - done) / perSecond) : null,
  };
}

function standOf({ cache, sync }: Account): Omit<NonNullable<Progress>, 'secondsLeft'> | null {
  const { known, pending } = cache.tally;
  const { listed, estimatedTotal } = cache.state.sync;
  const indexing = cache.reindexer.progress;
  if (indexing) return { phase: 'index', ...indexing };
  if (listed)
    return pending > sync.details.failed ? { phase: 'bodies', done: known - pending, total: known } : null;
  // The provider's estimate is of the whole mailbox, and says nothing about a window of it.
  const isEstimated = estimatedTotal !== null && cache.state.policy.notBefore === null;
  return { phase: 'headers', done: known, total: isEstimated ? Math.max(estimatedTotal, known) : null };
}
