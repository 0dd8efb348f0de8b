/** Calls to an extension or a hub of the first release, which would refuse or misread what has been added since. */
import { ToolError } from '../../shared/errors.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { errorResult, type ToolResult, errorOf } from '../../shared/result.ts';
import { parseCall } from '../../shared/tools/index.ts';
import { inputSchemaOf } from '../../shared/tools/listing.ts';

export type PeerKind = 'extension' | 'hub';

const SEARCH =
  'query account from to subject folder after before is_unread is_pinned has_attachment group sort limit cursor count_by';
const THREAD = 'message_id thread_id message_ids max_messages before_message_id';

/** The tools of the first release, and their arguments. This table never changes. */
const RELEASED: Partial<Record<string, string>> = {
  search_emails: SEARCH,
  search_emails_metadata: SEARCH,
  read_message: 'message_id refresh include_quoted body_offset max_body_chars',
  get_email_metadata: 'message_id refresh',
  read_thread: `${THREAD} include_quoted max_body_chars`,
  get_thread_metadata: THREAD,
  read_attachment: 'attachment_ids format offset max_chars',
  draft_reply: 'message_id body body_format reply_all save',
  list_folders: 'account refresh',
};

const RELEASED_COUNTS: unknown[] = [undefined, 'sender', 'domain', 'folder', 'month'];

/** The syntax that has been added, outside quotes. It would refuse some of it, and take the rest for words. */
const ADDED_SYNTAX = new RegExp(
  String.raw`(?<![^\s(-])(?:(?:\w+:\s*)?\{|(?:with|list|replyto|size|larger_than|smaller_than|newer|older):|` +
    String.raw`(?:is|has|category):\s*(?:\([^)]*?\b)?(?:inbox|sent|drafts?|archive|spam|trash|attachments|personal|bulk|invite)\b)`,
  'i',
);
/** It finds no such folder, unless the person has made one. */
const NO_SUCH_LABEL = /^There is no folder "(?:unread|read|starred|important|all)"/i;

function mismatch(peer: PeerKind, what: string): ToolResult {
  const hints: Record<PeerKind, string> = {
    extension: 'The person has to update the Mailsill extension. Calls without it work meanwhile.',
    hub: 'The person has to update the mailsill package for every agent program, and restart them. Calls without it work meanwhile.',
  };
  const who = peer === 'hub' ? 'Another Mailsill relay on this computer' : 'The browser extension';
  return errorResult(new ToolError('version_mismatch', `${who} is too old for ${what}.`, hints[peer]));
}

/** Sends what the first release understands, and answers `version_mismatch` to anything else. */
export async function askFirstRelease(
  peer: PeerKind,
  request: ToolRequest,
  send: (request: ToolRequest) => Promise<ToolResult>,
): Promise<ToolResult> {
  const call = parseCall(request.tool, request.args, request.access);
  const args: Record<string, unknown> = call.args;
  const known = RELEASED[call.tool]?.split(' ');
  if (!known) return mismatch(peer, call.tool);
  const { properties } = inputSchemaOf(call.tool);
  const added = Object.keys(args).find(
    (name) => !known.includes(name) && args[name] !== properties[name]?.default,
  );
  if (added) return mismatch(peer, `the argument ${added}`);
  if (!RELEASED_COUNTS.includes(args.count_by)) return mismatch(peer, 'this count_by');
  const syntax = typeof args.query === 'string' ? args.query.replace(/["“”„][^"“”„]*["“”„]/g, '""') : '';
  const [newer] = ADDED_SYNTAX.exec(syntax) ?? [];
  if (newer) return mismatch(peer, `${newer} in a query`);

  const given = Object.entries(request.args ?? {}).filter(([name]) => known.includes(name));
  const result = await send({ ...request, args: Object.fromEntries(given) });
  const isLabel = NO_SUCH_LABEL.test(errorOf(result)?.message ?? '');
  return isLabel ? mismatch(peer, "the names of Gmail's own labels") : result;
}
