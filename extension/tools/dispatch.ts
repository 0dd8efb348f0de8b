import type { SearchArgs, ToolCall } from '../../shared/tools/index.ts';
import type { SyncTrust } from '../../shared/account.ts';
import type { HeaderView } from '../store/views.ts';
import type { Account } from '../sync/account.ts';
import {
  fullMailbox,
  headerMailbox,
  readAll,
  type Answer,
  type FullContext,
  type HeaderContext,
  type Mailbox,
} from './context.ts';
import { draftReply } from './draft-reply.ts';
import { listFolders } from './list-folders.ts';
import { selectAccounts } from './locate.ts';
import { getEmailMetadata, readMessage } from './message.ts';
import { readAttachment } from './read-attachment.ts';
import { searchEmails, searchEmailsMetadata } from './search/index.ts';
import { getThreadMetadata, readThread } from './thread.ts';

/** Runs a call. Here each tool gets its reach: the metadata tools are never handed the content. */
export function dispatch(
  call: ToolCall,
  accounts: Account[],
  { signal, extract }: Omit<FullContext, 'mailboxes'>,
): Promise<Answer> {
  const headers = (): HeaderContext => ({ mailboxes: accounts.map(headerMailbox), signal });
  const full = (): FullContext => ({ mailboxes: accounts.map(fullMailbox), signal, extract });
  switch (call.tool) {
    case 'list_folders':
      return listFolders(call.args, headers());
    case 'search_emails_metadata':
      return search(searchEmailsMetadata, call.args, headers().mailboxes);
    case 'get_email_metadata':
      return getEmailMetadata(call.args, headers());
    case 'get_thread_metadata':
      return getThreadMetadata(call.args, headers());
    case 'search_emails':
      return search(searchEmails, call.args, full().mailboxes);
    case 'read_message':
      return readMessage(call.args, full());
    case 'read_thread':
      return readThread(call.args, full());
    case 'read_attachment':
      return readAttachment(call.args, full());
    case 'draft_reply':
      return draftReply(call.args, full());
  }
}

function search<View extends HeaderView>(
  run: (views: View[], args: SearchArgs, trust: SyncTrust[]) => Promise<Answer>,
  args: SearchArgs,
  mailboxes: Mailbox<View>[],
): Promise<Answer> {
  return readAll(selectAccounts(mailboxes, args.account), (snapshots) =>
    run(
      snapshots.map(({ view }) => view),
      args,
      snapshots.map(({ trust }) => trust),
    ),
  );
}
