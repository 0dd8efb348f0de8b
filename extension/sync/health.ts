import type { SyncState } from '../../shared/account.ts';
import type { Problem, ProblemKind } from '../../shared/problem.ts';
import type { AccountSync } from './account-sync.ts';
import { SECOND } from './clock.ts';
import { problem } from './trouble.ts';

const STATES: Record<ProblemKind, SyncState> = {
  signed_out: 'signed_out',
  no_tab: 'stale',
  offline: 'stale',
  throttled: 'stale',
  incomplete: 'stale',
  budget: 'paused',
  locked_out: 'error',
  protocol: 'error',
  disk_full: 'error',
};

export interface Health {
  state: SyncState;
  problem: Problem | null;
  /** What would make the account current. */
  hint: string | null;
  lastSyncedAt: number | null;
  completeSince: number | null;
  bodiesPending: number;
  unknownFields: string[];
}

/** How far an account's cache can be trusted at this moment. */
export function healthOf(sync: AccountSync): Health {
  const { cache, source } = sync.connection;
  const { policy, sync: record } = cache.state;
  const { always, incomplete } = source.unknownFields;
  const { newestWaiting } = cache;
  const gaps = [
    record.listed ? null : record.completeSince,
    policy.notBefore,
    newestWaiting === null ? null : newestWaiting + SECOND,
  ].filter((time) => time !== null);
  return {
    ...stateOf(sync),
    lastSyncedAt: record.lastPollAt,
    completeSince: gaps.length ? Math.max(...gaps) : null,
    bodiesPending: policy.mode === 'full' ? cache.tally.pending : 0,
    unknownFields: cache.tally.incomplete ? [...always, ...incomplete] : always,
  };
}

function stateOf(sync: AccountSync): Pick<Health, 'state' | 'problem' | 'hint'> {
  const { cache, clock } = sync.connection;
  const { listed, sweep, unreadable, lastPollAt } = cache.state.sync;
  const troubled = (found: Problem): Pick<Health, 'state' | 'problem' | 'hint'> => ({
    state: STATES[found.kind],
    problem: found,
    hint: `${found.message} ${found.remedy}`,
  });
  const behind = (state: SyncState, hint: string): Pick<Health, 'state' | 'problem' | 'hint'> => ({
    state,
    problem: null,
    hint,
  });

  const current = sync.problem;
  if (current) return troubled(current);
  if (cache.reindexer.progress)
    return behind('syncing', 'The search index is being rebuilt from the stored mail. Searches wait for it.');
  if (!listed)
    return behind('syncing', 'Older mail is still being listed. It arrives while the browser stays open.');
  if (cache.tally.pending > sync.details.failed) {
    return behind(
      'syncing',
      'Messages are still being fetched, newest first. They arrive while the browser stays open.',
    );
  }
  if (sweep === 'needed')
    return behind('syncing', 'The cache is being compared with the mailbox, whose counts differ.');
  const missing = unreadable + sync.details.failed;
  if (missing)
    return troubled(
      problem('incomplete', `The webmail would not give ${missing} of its messages in full.`, null),
    );
  if (clock.now() - (lastPollAt ?? 0) > 2 * sync.pace().pollSeconds * SECOND + 30 * SECOND) {
    return behind('stale', 'The last poll is old. One is under way; list_folders with refresh waits for it.');
  }
  return { state: 'current', problem: null, hint: null };
}
