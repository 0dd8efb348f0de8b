import type { BodyFields, CompactMessage } from '../../../shared/tools/results.ts';
import { formatAddress } from '../../mail/address.ts';
import type { HeaderRow, HeaderView } from '../../store/views.ts';
import { folderPaths, formatAddresses, unlessEmpty } from '../format.ts';
import { compactAttachments, compactHeaders, tellingReplyTo } from './headers.ts';

export function compactMessage(
  view: HeaderView,
  row: HeaderRow,
  { attachments, ...body }: BodyFields,
): CompactMessage {
  const { subject, to, cc, bcc } = row.headers;
  return {
    ...compactHeaders(view, row, attachments ?? undefined),
    subject,
    to: formatAddresses(to),
    cc: unlessEmpty(formatAddresses(cc) ?? []),
    bcc: unlessEmpty(formatAddresses(bcc) ?? []),
    reply_to: tellingReplyTo(row)?.map(formatAddress),
    folders: folderPaths(view, row.key),
    attachments: attachments && compactAttachments(attachments),
    ...body,
  };
}
