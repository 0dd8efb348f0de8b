import type { HeaderRecord } from '../../shared/tools/results.ts';
import { formatAddress } from '../mail/address.ts';
import type { HeaderRow, HeaderView } from '../store/views.ts';
import { folderPaths, formatAddresses, formatTime, idsOf, keywordsOf } from './format.ts';

export function headerRecord(view: HeaderView, { key, headers }: HeaderRow): HeaderRecord {
  return {
    account: view.address,
    ...idsOf(view, key),
    folders: folderPaths(view, key),
    keywords: keywordsOf(view, key),
    received_at: formatTime(view.columns.receivedAt[key] ?? 0),
    sent_at: headers.sentAt === null ? null : formatTime(headers.sentAt),
    subject: headers.subject,
    from: headers.from && formatAddress(headers.from),
    to: formatAddresses(headers.to),
    cc: formatAddresses(headers.cc),
    bcc: formatAddresses(headers.bcc),
    reply_to: formatAddresses(headers.replyTo),
    rfc_message_id: headers.rfcMessageId,
    in_reply_to: headers.inReplyTo,
    references: headers.references,
    size: headers.size,
    has_attachment: headers.hasAttachment,
  };
}
