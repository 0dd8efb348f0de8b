import type { AccountStatus } from '../control/commands.ts';
import type { Account } from '../sync/account.ts';
import { SECOND } from '../sync/clock.ts';

type Progress = AccountStatus['progress'];

/** Where each account stood when its present phase was first looked at. */
const baselines = new WeakMap<Account, { phase: string; at: number; done: number }>();

/** How far the first sync is, and the time left for its present phase at the rate seen so far. */
export function progressOf(account: Account): Progress {
  const { tally, state } = account.cache;
  const known = account.cache.columns.keysWhere(() => true).length;
  const { listed, estimatedTotal } = state.sync;
  if (listed && tally.pending <= account.sync.details.failed) {
    baselines.delete(account);
    return null;
  }
  const phase = listed ? 'bodies' : 'headers';
  const done = listed ? known - tally.pending : known;
  // The provider's estimate is of the whole mailbox, and says nothing about a window of it.
  const estimate =
    estimatedTotal === null || state.policy.notBefore !== null ? null : Math.max(estimatedTotal, known);
  const total = listed ? known : estimate;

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
