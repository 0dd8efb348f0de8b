import type { ArgsOf } from '../../shared/tools/index.ts';
import type { AccountRecord } from '../../shared/tools/metadata-tools.ts';
import type { HeaderContext, ToolOutput } from './context.ts';
import { selectAccounts } from './locate.ts';
import { readAll } from './mailbox.ts';
import { refreshAny } from './refresh.ts';

export async function listFolders(
  args: ArgsOf<'list_folders'>,
  { mailboxes, signal }: HeaderContext,
): Promise<ToolOutput<'list_folders'>> {
  const selected = selectAccounts(mailboxes, args.account);
  if (args.refresh) await refreshAny(selected, signal);
  return readAll(
    selected,
    (snapshots) => {
      const accounts = snapshots.map(({ view }): AccountRecord => ({
        account: view.address,
        provider: view.provider,
        mode: view.mode,
        folders: view.folders.map(({ id, path, role }) => ({ path, role, ...view.countIn(id) })),
      }));
      return Promise.resolve({
        value: { sync_trust: snapshots.map(({ trust }) => trust), accounts },
        messageIds: [],
      });
    },
    { messageIds: false },
  );
}
