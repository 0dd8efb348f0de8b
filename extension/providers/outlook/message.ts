/** From Outlook's items to the extension's own model. */
import type { Address, AttachmentInfo, Keyword, RemoteContent, RemoteMessage } from '../../mail/model.ts';
import type { Item, ItemAttachment, Person } from './replies.ts';

/** A message's handle says on which site it opens. */
export type Site = 'work' | 'personal';

/** The locator of a cloud link, which has no bytes to download. */
export const LINK_LOCATOR = 'link';

/** Null for an item without any time, which has no place in the order. */
export function toMessage(item: Item, site: Site, withContent: boolean): RemoteMessage | null {
  const receivedAt = item.DateTimeReceived ?? item.DateTimeSent ?? item.DateTimeCreated;
  if (typeof receivedAt !== 'number') return null;
  const version = item.ItemId.ChangeKey ?? '';
  const keywords: Keyword[] = [];
  if (isSeen(item)) keywords.push('$seen');
  if (isFlagged(item)) keywords.push('$flagged');
  if (item.IsDraft) keywords.push('$draft');
  if (typeof item.IconIndex === 'string' && item.IconIndex.endsWith('Replied')) keywords.push('$answered');
  if (item.Importance === 'High') keywords.push('$important');
  return {
    remoteId: item.ItemId.Id,
    remoteThreadId: item.ConversationId?.Id ?? item.ItemId.Id,
    handle: site,
    version,
    contentVersion: item.IsDraft ? `draft ${version}` : '',
    receivedAt,
    folderIds: [item.ParentFolderId.Id],
    keywords,
    headers: {
      sentAt: item.DateTimeSent ?? null,
      subject: item.Subject ?? null,
      from: toAddresses([item.From ?? {}, item.Sender ?? {}])[0] ?? null,
      to: toAddresses(item.ToRecipients),
      cc: toAddresses(item.CcRecipients),
      bcc: toAddresses(item.BccRecipients),
      replyTo: toAddresses(item.ReplyTo),
      rfcMessageId: messageIds(item.InternetMessageId)[0] ?? null,
      inReplyTo: messageIds(item.InReplyTo)[0] ?? null,
      references: messageIds(item.References),
      size: item.Size ?? null,
      hasAttachment: item.HasAttachments ?? false,
    },
    headersComplete: true,
    ...(withContent && { content: toContent(item) }),
  };
}

/** Items that are not messages have no read flag, and never count as unread. */
export const isSeen = (item: Pick<Item, 'IsRead'>): boolean => item.IsRead ?? true;

export const isFlagged = (item: Pick<Item, 'Flag'>): boolean => item.Flag?.FlagStatus === 'Flagged';

/** The server leaves an empty list out. */
function toAddresses(people: Person[] | null | undefined): Address[] {
  return (people ?? []).flatMap((person) => {
    const { Name, EmailAddress, SmtpEmailAddress } = person.Mailbox ?? person;
    // For someone in the directory, `EmailAddress` can be an X.500 path.
    const [name, email] = [Name ?? '', SmtpEmailAddress || (EmailAddress ?? '')];
    return name || email ? [{ name: name === email ? '' : name, email }] : [];
  });
}

function messageIds(header: string | null | undefined): string[] {
  if (!header) return [];
  return header.match(/<[^<>]+>/g) ?? header.match(/[^\s<>,]+/g)?.map((id) => `<${id}>`) ?? [];
}

/** The other meeting items are answers and notices. */
export const isInvitation = (itemClass: string | null | undefined): boolean =>
  /^IPM\.Schedule\.Meeting\.(?:Request|Canceled)\b/i.test(itemClass ?? '');

export function toContent(item: Item): RemoteContent {
  const { Body: body } = item;
  const isText = body?.BodyType === 'Text';
  const value = body?.Value ?? null;
  const attachments = (item.Attachments ?? []).map(toAttachment);
  return {
    html: isText ? null : value,
    text: isText ? value : null,
    // A body that was asked for and not given must not pass for an empty one.
    truncated: body ? body.IsTruncated === true : true,
    encrypted: isEncrypted(item.ItemClass ?? '', attachments),
    attachments,
    ...(isInvitation(item.ItemClass) && { isMeeting: true }),
  };
}

function toAttachment(attachment: ItemAttachment): AttachmentInfo {
  const isMail = attachment.__type === 'ItemAttachment:#Exchange';
  const isLink = attachment.__type === 'ReferenceAttachment:#Exchange';
  const name = attachment.Name ?? '';
  return {
    locator: isLink ? LINK_LOCATOR : attachment.AttachmentId.Id,
    filename: isMail && !/\.eml$/i.test(name) ? `${name || 'message'}.eml` : name,
    contentType: isMail
      ? 'message/rfc822'
      : attachment.ContentType?.toLowerCase() || 'application/octet-stream',
    size: attachment.Size ?? null,
    inline: attachment.IsInline ?? false,
  };
}

function isEncrypted(itemClass: string, attachments: AttachmentInfo[]): boolean {
  // Mail that is only signed can come as smime.p7m too.
  if (/\.SMIME\.MultipartSigned/i.test(itemClass)) return false;
  return (
    /\.(SMIME|rpmsg)\b/i.test(itemClass) ||
    attachments.some(
      ({ filename, contentType }) =>
        contentType === 'application/pgp-encrypted' ||
        (/^(smime\.p7m|message(_v\d+)?\.rpmsg)$/i.test(filename) && contentType !== 'multipart/signed'),
    )
  );
}
