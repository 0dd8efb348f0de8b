import { z } from 'zod';
import { check } from '../exchange.ts';
import { hasRole } from '../model/folders.ts';
import { digest } from '../model/hash.ts';
import { escapeHtml, formatAddress } from '../model/text.ts';
import type { Address, Message } from '../model/types.ts';
import { htmlBody } from './body.ts';
import { itemWriter } from './item-shape.ts';
import { badRequest, failure, itemId, success, typed, typeName, type Action, type Call } from './protocol.ts';

const recipients = z
  .array(
    z
      .strictObject({
        __type: z.string().optional(),
        Name: z.string().optional(),
        EmailAddress: z.string().min(1),
        RoutingType: z.literal('SMTP').optional(),
        MailboxType: z.string().optional(),
      })
      .transform(({ Name = '', EmailAddress }): Address => ({ name: Name, address: EmailAddress })),
  )
  .optional();
const content = typed('BodyContentType', { BodyType: z.enum(['HTML', 'Text']), Value: z.string() });
const common = {
  Subject: z.string().optional(),
  ToRecipients: recipients,
  CcRecipients: recipients,
  BccRecipients: recipients,
};
const disposition = z.enum(['SaveOnly', 'SendOnly', 'SendAndSaveCopy']);
const reply = {
  ...common,
  MessageDisposition: disposition.optional(),
  ReferenceItemId: itemId,
  ShouldIgnoreChangeKey: z.boolean().optional(),
  NewBodyContent: content,
};
const newItem = z.discriminatedUnion('__type', [
  typed('ReplyToItem', reply),
  typed('ReplyAllToItem', reply),
  typed('Message', { ...common, Body: content }),
]);
const createRequest = typed('CreateItemRequest', {
  MessageDisposition: disposition,
  SendOnNotFoundError: z.boolean().optional(),
  SuppressMarkAsReadOnReplyOrForward: z.boolean().optional(),
  ShouldSuppressReadReceipt: z.boolean().optional(),
  Items: z.array(newItem).min(1),
});
const sendRequest = z.object({ ItemIds: z.array(itemId).min(1) });
const updateRequest = z.object({
  MessageDisposition: disposition.exclude(['SaveOnly']),
  ItemChanges: z.array(z.object({ ItemId: itemId })).min(1),
});

const asHtml = ({ BodyType, Value }: z.infer<typeof content>): string =>
  BodyType === 'HTML' ? Value : escapeHtml(Value).replace(/\r?\n/g, '<br>');

/** The server, not the client, appends the original. */
function quoted(original: Message): string {
  const lines = Object.entries({
    From: original.from ? formatAddress(original.from) : '',
    Sent: new Date(original.date).toUTCString(),
    To: original.to.map(formatAddress).join('; '),
    Subject: original.subject,
  }).map(([name, value]) => `<b>${name}:</b> ${escapeHtml(value)}<br>`);
  const inner = htmlBody(original).replace(/^[^]*?<body[^>]*>|<\/body>[^]*$/gi, '');
  return `<hr style="display:inline-block;width:98%"><div id="divRplyFwdMsg" dir="ltr">${lines.join('')}</div><div>${inner}</div>`;
}

function saveDraft(
  { account: { mailbox }, exchange }: Call,
  item: z.infer<typeof newItem>,
  original?: Message,
): Message {
  const others = (list: Address[] = []): Address[] =>
    item.__type === typeName('ReplyAllToItem')
      ? list.filter(({ address }) => address !== mailbox.address)
      : [];
  const author = original?.replyTo.length ? original.replyTo : (original?.from ?? []);
  return mailbox.addParsed(
    {
      from: { name: mailbox.name, address: mailbox.address },
      to: item.ToRecipients ?? [author, others(original?.to)].flat(),
      cc: item.CcRecipients ?? others(original?.cc),
      bcc: item.BccRecipients,
      subject: item.Subject ?? (original ? `RE: ${original.subject.replace(/^re:\s*/i, '')}` : ''),
      date: exchange.record.time,
      html: asHtml('Body' in item ? item.Body : item.NewBodyContent) + (original ? quoted(original) : ''),
      messageId: `${digest(`${mailbox.address} ${mailbox.version}`).slice(0, 32)}@prod.outlook.com`,
      inReplyTo: original?.messageId,
      references: original?.messageId ? [...original.references, original.messageId] : [],
    },
    { labels: ['Drafts'], threadWebId: original?.thread.webId },
  );
}

function send({ account: { mailbox } }: Call, draft: Message): object {
  mailbox.move(draft, 'Sent');
  mailbox.sent.push(draft);
  return success('ItemInfo', { Items: [] });
}

export const createItems: Action = (call) => {
  const request = check(createRequest, call.body, badRequest);
  const { ids, mailbox } = call.account;
  return request.Items.map((item) => {
    const refuse = (code: string): object => failure('ItemInfo', code, { Items: [null] });
    const reference = 'ReferenceItemId' in item ? item.ReferenceItemId : undefined;
    const original = reference && ids.findItem(reference.Id);
    if (reference) {
      call.exchange.record.ids.push(reference.Id);
      if (!original) return refuse('ErrorItemNotFound');
      if (!('ShouldIgnoreChangeKey' in item && item.ShouldIgnoreChangeKey)) {
        if (!reference.ChangeKey) return refuse('ErrorChangeKeyRequiredForWriteOperations');
        if (reference.ChangeKey !== ids.changeKey(original)) return refuse('ErrorIrresolvableConflict');
      }
      if (!request.SuppressMarkAsReadOnReplyOrForward) mailbox.setFlags(original, { unread: false });
    }
    const draft = saveDraft(call, item, original);
    const own = 'MessageDisposition' in item ? item.MessageDisposition : undefined;
    if (request.MessageDisposition !== 'SaveOnly' || (own ?? 'SaveOnly') !== 'SaveOnly')
      return send(call, draft);
    const AdditionalProperties = [
      'ConversationId',
      'ItemParentId',
      'ItemClass',
      'Subject',
      'From',
      'IsDraft',
    ].map((FieldURI) => ({
      __type: typeName('PropertyUri'),
      FieldURI,
    }));
    const write = itemWriter(call, {
      ItemShape: { __type: typeName('ItemResponseShape'), BaseShape: 'IdOnly', AdditionalProperties },
    });
    return success('ItemInfo', { Items: [write(draft)] });
  });
};

function sendDraft(call: Call, { Id }: { Id: string }): object {
  const draft = call.account.ids.findItem(Id);
  return draft && hasRole(draft, 'drafts') ? send(call, draft) : failure('ItemInfo', 'ErrorItemNotFound');
}

export const sendItems: Action = (call) =>
  check(sendRequest, call.body, badRequest).ItemIds.map((id) => sendDraft(call, id));

/** Only the form that sends is modelled. */
export const updateItems: Action = (call) =>
  check(updateRequest, call.body, badRequest).ItemChanges.map(({ ItemId }) => sendDraft(call, ItemId));
