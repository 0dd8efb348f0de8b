import type { BodyFields, CompactMessage } from '../../../shared/tools/results.ts';
import { formatAddress } from '../../mail/address.ts';
import type { HeaderRow, HeaderView } from '../../store/views.ts';
import { folderPaths, formatAddresses, unlessEmpty } from '../format.ts';
import { compactAttachments, compactHeaders, flagFinder, tellingReplyTo } from './headers.ts';

export async function compactMessage(
  view: HeaderView,
  row: HeaderRow,
  { attachments, ...body }: BodyFields,
): Promise<CompactMessage> {
  const flagsOf = await flagFinder(view);
  const { subject, to, cc, bcc } = row.headers;
  return {
    ...compactHeaders(view, row, flagsOf(row.key, attachments ?? undefined)),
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
