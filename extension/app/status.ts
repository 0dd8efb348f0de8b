import type { AccountStatus } from '../control/commands.ts';
import { ruleId } from '../policy/rules.ts';
import type { AccountState } from '../store/records.ts';
import type { AccountEntry } from '../store/schema.ts';
import { DEFAULT_POLICY } from '../store/settings.ts';
import type { Account } from '../sync/account.ts';
import { healthOf } from '../sync/health.ts';
import { MEGABYTE } from '../sync/restraint.ts';
import type { Accounts } from './accounts.ts';
import { progressOf } from './progress.ts';

function webmailUrl({ address, provider }: AccountEntry): string {
  if (provider === 'gmail') return `https://mail.google.com/mail/u/?authuser=${encodeURIComponent(address)}`;
  // Microsoft sends a personal account with a domain of its own on from the work address.
  const personal = /@(outlook|hotmail|live|msn)\./.test(address);
  return personal ? 'https://outlook.live.com/mail/' : 'https://outlook.office.com/mail/';
}

/** Asks what the rules really hide, since one also holds by a folder's role, and through a rename. */
function unmatchedFolders({ policy, folders, hiddenFolders }: AccountState): string[] {
  if (!folders.length) return [];
  const matched = new Set(Object.values(hiddenFolders).flat());
  return policy.rules
    .filter((rule) => rule.kind === 'folder' && !matched.has(ruleId(rule)))
    .map(({ value }) => value);
}

export function statusesOf({ all, unopened }: Accounts, paused: boolean): AccountStatus[] {
  return [
    ...all.map((account) => accountStatus(account, paused)),
    ...[...unopened.values()].map(unopenedStatus),
  ];
}

function accountStatus(account: Account, paused: boolean): AccountStatus {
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
    unmatchedFolders: unmatchedFolders(state),
  };
}

function unopenedStatus({ entry, reason }: { entry: AccountEntry; reason: string }): AccountStatus {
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
    unmatchedFolders: [],
  };
}
