import type { AccountStatus } from '../control/commands.ts';
import type { AccountEntry } from '../store/schema.ts';
import { DEFAULT_POLICY } from '../store/settings.ts';
import type { Account } from '../sync/account.ts';
import { healthOf } from '../sync/health.ts';
import { MEGABYTE } from '../sync/restraint.ts';
import { progressOf } from './progress.ts';

function webmailUrl({ address, provider }: AccountEntry): string {
  if (provider === 'gmail') return `https://mail.google.com/mail/u/?authuser=${encodeURIComponent(address)}`;
  // Microsoft sends a personal account with a domain of its own on from the work address.
  const personal = /@(outlook|hotmail|live|msn)\./.test(address);
  return personal ? 'https://outlook.live.com/mail/' : 'https://outlook.office.com/mail/';
}

export function accountStatus(account: Account, paused: boolean): AccountStatus {
  const { address, provider, state, tally } = account.cache;
  const health = healthOf(account.sync);
  return {
    address,
    provider,
    webmailUrl: webmailUrl(account.cache),
    policy: state.policy,
    state: paused ? 'paused' : health.state,
    problem: paused ? null : health.problem,
    messages: tally.visible,
    hiddenMessages: tally.hidden,
    bodiesPending: health.bodiesPending,
    progress: progressOf(account),
    lastSyncedAt: health.lastSyncedAt,
    megabytesToday: account.connection.restrainer.bytesToday / MEGABYTE,
    folderPaths: state.folders.map((folder) => folder.path),
  };
}

export function unopenedStatus({ entry, reason }: { entry: AccountEntry; reason: string }): AccountStatus {
  return {
    ...entry,
    webmailUrl: webmailUrl(entry),
    policy: DEFAULT_POLICY,
    state: 'error',
    problem: {
      kind: 'protocol',
      message: `Its cache cannot be opened: ${reason}`,
      remedy: 'Update Mailsill, or remove the account and add it again. The mailbox itself is not affected.',
      needsPerson: true,
      retryAt: null,
    },
    messages: 0,
    hiddenMessages: 0,
    bodiesPending: 0,
    progress: null,
    lastSyncedAt: null,
    megabytesToday: 0,
    folderPaths: [],
  };
}
