import { omissionsApart, withLists } from '../../shared/tools/fit/headers.ts';
import type { ArgsOf } from '../../shared/tools/index.ts';
import type { HeaderView } from '../store/views.ts';
import { bodyFields, completeBodies } from './body.ts';
import { compactMessage } from './compact/message.ts';
import type { ContentContext, HeaderContext, ToolContext, ToolOutput } from './context.ts';
import { headerRecord } from './header-record.ts';
import { mailboxOf, requireFullMode, requireMailbox, requireMessage } from './locate.ts';
import type { Mailbox } from './mailbox.ts';
import { refreshAny } from './refresh.ts';

async function mailboxFor<Box extends Mailbox<HeaderView>>(
  { message_id, refresh }: ArgsOf<'get_email_metadata'>,
  { mailboxes, signal }: ToolContext<Box>,
): Promise<Box> {
  if (refresh) {
    // A Message-ID that the cache does not know yet may be about to arrive in any account.
    const known = await mailboxOf(mailboxes, message_id);
    await refreshAny(known ? [known] : message_id.includes('<') ? mailboxes : [], signal);
  }
  return requireMailbox(mailboxes, message_id);
}

export async function getEmailMetadata(
  args: ArgsOf<'get_email_metadata'>,
  context: HeaderContext,
): Promise<ToolOutput<'get_email_metadata'>> {
  const mailbox = await mailboxFor(args, context);
  return mailbox.read(async ({ view, trust }) => {
    const record = headerRecord(view, await view.header(requireMessage(view, args.message_id)));
    const [message, omissions] = omissionsApart(withLists(record, args.list_offset, Infinity));
    return { value: { sync_trust: [trust], ...omissions, message }, messageIds: [message.id] };
  });
}

export async function readMessage(
  args: ArgsOf<'read_message'>,
  context: ContentContext,
): Promise<ToolOutput<'read_message'>> {
  const mailbox = await mailboxFor(args, context);
  const locate = (view: HeaderView): number => {
    const key = requireMessage(view, args.message_id);
    requireFullMode(view);
    return key;
  };
  const wanted = await mailbox.read(({ view }) => Promise.resolve(locate(view)));
  const fetchFailure = await completeBodies(mailbox, [wanted], context.signal);
  return mailbox.read(async ({ view, trust }) => {
    const key = locate(view);
    const [row, [content]] = await Promise.all([view.header(key), view.contents([key])]);
    const body = bodyFields(mailbox, view, row, content, {
      view: args.view,
      includeQuoted: args.include_quoted,
      offset: args.body_offset,
      maxChars: args.max_body_chars,
      fetchFailure,
    });
    const whole =
      args.view === 'full' ? { ...headerRecord(view, row), ...body } : compactMessage(view, row, body);
    const message = withLists(whole, args.list_offset, Infinity);
    return { value: { sync_trust: [trust], message }, messageIds: [message.id] };
  });
}
