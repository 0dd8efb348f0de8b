import { formatAddress } from '../mail/address.ts';
import type { Keyword } from '../mail/model.ts';
import type { HeaderRow, HeaderView } from '../store/views.ts';
import { folderPaths, formatAddresses, formatTime, idsOf, keywordsOf } from './format.ts';

/** The allowlist of the metadata tools. */
interface HeaderRecord {
  account: string;
  id: string;
  thread_id: string;
  folders: string[];
  keywords: Keyword[];
  received_at: string;
  sent_at: string | null;
  subject: string | null;
  from: string | null;
  to: string[] | null;
  cc: string[] | null;
  bcc: string[] | null;
  reply_to: string[] | null;
  rfc_message_id: string | null;
  in_reply_to: string | null;
  references: string[] | null;
  size: number | null;
  has_attachment: boolean;
}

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
