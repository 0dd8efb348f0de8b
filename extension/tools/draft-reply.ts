import { ToolError } from '../../shared/errors.ts';
import type { ArgsOf } from '../../shared/tools/index.ts';
import type { DraftRecord } from '../../shared/tools/results.ts';
import { formatAddress } from '../mail/address.ts';
import { composeReply, outgoingDraft, type ReplyInput } from '../mail/reply/index.ts';
import type { ContentRow, ContentView, HeaderRow } from '../store/views.ts';
import { completeBodies } from './body.ts';
import type { ToolOutput, WritingContext } from './context.ts';
import { idsOf } from './format.ts';
import { requireFullMode, requireMailbox, requireMessage } from './locate.ts';
import type { WritableMailbox } from './mailbox.ts';

const wholeText = ({ parts }: ContentRow): string => parts.map((part) => part.text).join('');

export async function draftReply(
  args: ArgsOf<'draft_reply'>,
  { mailboxes, signal }: WritingContext,
): Promise<ToolOutput<'draft_reply'>> {
  const mailbox = await requireMailbox(mailboxes, args.message_id);
  const wanted = await mailbox.read(({ view }) => Promise.resolve(permittedKey(mailbox, view, args)));
  await mailbox.fetchMissing([wanted], signal);
  const fetchFailure = await completeBodies(mailbox, [wanted], signal);

  const { row, content, input, id, trust } = await mailbox.read(async ({ view, trust }) => {
    const key = permittedKey(mailbox, view, args);
    const [row, [content], ownAddresses] = await Promise.all([
      view.header(key),
      view.contents([key]),
      view.ownAddresses(),
    ]);
    if (!content) {
      throw new ToolError(
        'provider_unavailable',
        'The webmail did not give the message to quote.',
        'Try again in a minute.',
      );
    }
    const input: ReplyInput = {
      source: {
        headers: row.headers,
        receivedAt: view.columns.receivedAt[key] ?? 0,
        text: wholeText(content),
      },
      account: view.address,
      ownAddresses,
      body: args.body,
      format: args.body_format,
      replyAll: args.reply_all,
    };
    return { row, content, input, id: idsOf(view, key).id, trust };
  });

  const reply = composeReply(input);
  const masked = row.redacted || content.omissions.includes('redacted');
  const warnings = [...reply.warnings];
  if (content.omissions.includes('source_truncated'))
    warnings.push(`The quote is cut short. ${fetchFailure ?? ''}`.trim());
  if (masked) warnings.push('Codes or links are redacted here. A saved draft quotes them as they are.');
  const webUrl = args.save ? await save(mailbox, row, input, masked, signal) : null;

  const draft: DraftRecord = {
    from: formatAddress(reply.from),
    to: reply.to.map(formatAddress),
    cc: reply.cc.map(formatAddress),
    subject: reply.subject,
    ...(args.view === 'compact'
      ? { web_url: webUrl, omissions: ['quoted_text'], ...reply.unquoted }
      : {
          in_reply_to: reply.inReplyTo,
          references: reply.references,
          web_url: webUrl,
          text: reply.text,
          html: reply.html,
        }),
  };
  return { value: { sync_trust: [trust], saved: args.save, warnings, draft }, messageIds: [id] };
}

function permittedKey(mailbox: WritableMailbox, view: ContentView, args: ArgsOf<'draft_reply'>): number {
  const key = requireMessage(view, args.message_id);
  requireFullMode(view);
  if (args.save && !mailbox.allowsDrafts()) {
    throw new ToolError(
      'not_permitted',
      `Saving drafts is switched off for ${view.address}.`,
      "Without save, the draft is returned. Only the person can allow saving, in Mailsill's options.",
    );
  }
  return key;
}

async function save(
  mailbox: WritableMailbox,
  row: HeaderRow,
  input: ReplyInput,
  masked: boolean,
  signal: AbortSignal,
): Promise<string | null> {
  // Any change of settings from here on, such as taking the permission back, stops the save.
  const stillAllowed = mailbox.untilSettingsChange(signal);
  const source = masked ? { ...input.source, ...(await mailbox.unmasked(row, stillAllowed)) } : input.source;
  const draft = outgoingDraft({ ...input, source });
  const saved = await mailbox.write(
    (webmail, context) => webmail.saveDraft(row, draft, context),
    stillAllowed,
  );
  return saved.webUrl;
}
