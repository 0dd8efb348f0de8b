import { omissionsApart, withLists } from '../../shared/tools/fit/headers.ts';
import type { ArgsOf } from '../../shared/tools/index.ts';
import type { ListFields } from '../../shared/tools/results.ts';
import { twinWarnings } from '../../shared/tools/twins.ts';
import { maskSecrets } from '../mail/mask/index.ts';
import { unsubscribeLinksIn } from '../mail/unsubscribe.ts';
import { Flag } from '../store/flags.ts';
import type { ContentRow, HeaderRow, HeaderView } from '../store/views.ts';
import { bodyFields, completeBodies } from './body.ts';
import { compactMessage } from './compact/message.ts';
import type { ContentContext, HeaderContext, ToolContext, ToolOutput } from './context.ts';
import { unlessEmpty } from './format.ts';
import { headerRecord } from './header-record.ts';
import { mailboxOf, requireFullMode, requireMailbox, requireMessage } from './locate.ts';
import type { Mailbox } from './mailbox.ts';
import { refreshAny } from './refresh.ts';
import { twinsOf } from './twins.ts';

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
  const twins = await twinsOf(context.mailboxes, args.message_id);
  return mailbox.read(async ({ view, trust }) => {
    const record = headerRecord(view, await view.header(requireMessage(view, args.message_id)));
    const [message, omissions] = omissionsApart(withLists(record, args.list_offset, Infinity));
    const warnings = unlessEmpty(twinWarnings(twins, message.id));
    return { value: { sync_trust: [trust], warnings, ...omissions, message }, messageIds: [message.id] };
  });
}

/** The body's links count only where the header gives none. They were masked with the body. */
function listFields(
  { headers }: HeaderRow,
  content: ContentRow | undefined,
  { isMasking, isBulk }: Record<'isMasking' | 'isBulk', boolean>,
): ListFields {
  const stated = (headers.unsubscribe ?? []).filter((target) => !isMasking || !maskSecrets(target).redacted);
  return {
    list_id: headers.listId,
    unsubscribe: unlessEmpty(stated.length > 0 ? stated : unsubscribeLinksIn(content?.parts ?? [], isBulk)),
  };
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
  const fetchFailure = await completeBodies(mailbox, [wanted], context.signal, args.view);
  const twins = await twinsOf(context.mailboxes, args.message_id);
  return mailbox.read(async ({ view, trust }) => {
    const key = locate(view);
    const [row, [content]] = await Promise.all([view.header(key), view.contents([key])]);
    const body = await bodyFields(mailbox, view, row, content, {
      view: args.view,
      includeQuoted: args.include_quoted,
      offset: args.body_offset,
      maxChars: args.max_body_chars,
      fetchFailure,
    });
    const { body: text, ...fields } =
      args.view === 'full' ? { ...headerRecord(view, row), ...body } : await compactMessage(view, row, body);
    const ofList = listFields(row, content, {
      isMasking: mailbox.isMasking(),
      isBulk: view.columns.has(key, Flag.bulk),
    });
    const whole = { ...fields, ...ofList, body: text };
    const message = withLists(whole, args.list_offset, Infinity);
    const warnings = unlessEmpty(twinWarnings(twins, message.id));
    return { value: { sync_trust: [trust], warnings, message }, messageIds: [message.id] };
  });
}
