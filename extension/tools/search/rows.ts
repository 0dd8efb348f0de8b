import { formatAddress } from '../../mail/address.ts';
import type { BodyPart } from '../../mail/model.ts';
import type { Hit } from '../../search/order.ts';
import { Flag } from '../../search/source.ts';
import type { ContentView, HeaderRow, HeaderView } from '../../store/views.ts';
import { attachmentList, folderPaths, formatAddresses, formatTime, idsOf, keywordsOf } from '../format.ts';

export type Row = { id: string } & Record<string, unknown>;

function withoutEmptyLists(fields: object): object {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => !Array.isArray(value) || value.length > 0),
  );
}

const senderOf = (row: HeaderRow | undefined): string | null =>
  row?.headers.from ? formatAddress(row.headers.from) : null;

export async function headerRows(view: HeaderView, hits: Hit[]): Promise<Row[]> {
  const { columns } = view;
  const threads = hits.map((hit) => {
    const members = columns.threadOf(hit.key);
    // As in is:last_from_me, a draft is not the thread's last word.
    const last = members.findLast((key) => !columns.has(key, Flag.draft)) ?? members.at(-1) ?? hit.key;
    return { hit, last, messageCount: members.length };
  });
  const wanted = new Set(threads.flatMap(({ hit, last }) => [hit.key, last]));
  const rows = new Map((await view.headers([...wanted])).map((row) => [row.key, row]));
  return threads.map(({ hit: { key, time, matchCount }, last, messageCount }) => {
    const headers = rows.get(key)?.headers;
    return {
      ...idsOf(view, key),
      ...withoutEmptyLists({
        account: view.address,
        subject: headers?.subject,
        from: senderOf(rows.get(key)),
        to: formatAddresses(headers?.to ?? null),
        cc: formatAddresses(headers?.cc ?? null),
        reply_to: formatAddresses(headers?.replyTo ?? null),
        received_at: formatTime(time),
        folders: folderPaths(view, key),
        keywords: keywordsOf(view, key),
        has_attachment: columns.has(key, Flag.hasAttachment),
        match_count: matchCount,
        message_count: messageCount,
        last_from: senderOf(rows.get(last)),
        last_at: formatTime(columns.receivedAt[last] ?? 0),
      }),
    };
  });
}

/** A message whose body is not stored has neither a snippet nor attachments. */
export async function contentRows(
  view: ContentView,
  hits: Hit[],
  snippetOf: (parts: BodyPart[]) => string,
): Promise<Row[]> {
  if (view.mode !== 'full') return headerRows(view, hits);
  const [rows, contents] = await Promise.all([
    headerRows(view, hits),
    view.contents(hits.map(({ key }) => key)),
  ]);
  return rows.map((row, i) => {
    const content = contents[i];
    if (!content) return row;
    const attachments = attachmentList(view, content.key, content.attachments).filter(
      ({ inline }) => !inline,
    );
    return { ...row, snippet: snippetOf(content.parts), ...withoutEmptyLists({ attachments }) };
  });
}
