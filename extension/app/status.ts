import type { AccountStatus } from '../control/commands.ts';
import { ruleId } from '../policy/rules.ts';
import type { AccountState } from '../store/records.ts';
import type { AccountEntry } from '../store/schema.ts';
import { DEFAULT_POLICY } from '../store/settings.ts';
import type { Account } from '../sync/account.ts';
import { healthOf } from '../sync/health.ts';
import { MEGABYTE } from '../sync/restraint.ts';
import type { Accounts, Unopened } from './accounts.ts';
import { progressOf } from './progress.ts';
import type { Webmails } from './webmails.ts';

function identityOf(
  { address, provider }: AccountEntry,
  webmails: Webmails,
): Pick<AccountStatus, 'address' | 'provider' | 'providerName' | 'webmailUrl'> {
  const known = webmails.find(provider)?.provider;
  return {
    address,
    provider,
    providerName: known?.name ?? provider,
    webmailUrl: known?.webmailUrl(address) ?? null,
  };
}

/** Asks what the rules really hide, since one also holds by a folder's role, and through a rename. */
function unmatchedFolders({ policy, folders, hiddenFolders }: AccountState): string[] {
  if (!folders.length) return [];
  const matched = new Set(Object.values(hiddenFolders).flat());
  return policy.rules
    .filter((rule) => rule.kind === 'folder' && !matched.has(ruleId(rule)))
    .map(({ value }) => value);
}

export function statusesOf({ all, unopened, webmails }: Accounts, paused: boolean): AccountStatus[] {
  return [
    ...all.map((account) => accountStatus(account, webmails, paused)),
    ...[...unopened.values()].map((each) => unopenedStatus(each, webmails)),
  ];
}

function accountStatus(account: Account, webmails: Webmails, paused: boolean): AccountStatus {
  const { state, tally } = account.cache;
  const health = healthOf(account.sync);
  return {
    ...identityOf(account.cache, webmails),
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

function unopenedStatus({ entry, reason, isDiskFull }: Unopened, webmails: Webmails): AccountStatus {
  return {
    ...identityOf(entry, webmails),
    policy: DEFAULT_POLICY,
    state: 'error',
    problem: {
      kind: isDiskFull ? 'disk_full' : 'protocol',
      message: `Its cache cannot be opened: ${reason}`,
      remedy: isDiskFull
        ? 'Free some disk space. Nothing has been lost, and Mailsill tries again by itself.'
        : 'Update Mailsill, or remove the account and add it again. The mailbox itself is not affected.',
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
