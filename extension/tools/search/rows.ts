import type { ContentSearchRow, HeaderSearchRow } from '../../../shared/tools/results.ts';
import { formatAddress } from '../../mail/address.ts';
import type { BodyPart } from '../../mail/model.ts';
import type { Hit } from '../../search/order.ts';
import { Flag } from '../../store/flags.ts';
import type { ContentView, HeaderRow, HeaderView } from '../../store/views.ts';
import { attachmentList, folderPaths, formatAddresses, formatTime, idsOf, keywordsOf } from '../format.ts';

const unlessEmpty = <List extends unknown[] | null>(list: List): List | undefined =>
  list?.length === 0 ? undefined : list;

const senderOf = (row: HeaderRow | undefined): string | null =>
  row?.headers.from ? formatAddress(row.headers.from) : null;

export async function headerRows(view: HeaderView, hits: Hit[]): Promise<HeaderSearchRow[]> {
  const { columns } = view;
  const threads = hits.map((hit) => {
    const members = columns.threadOf(hit.key);
    // As in is:last_from_me, a draft is not the thread's last word.
    const last = members.findLast((key) => !columns.has(key, Flag.draft)) ?? members.at(-1) ?? hit.key;
    return { hit, last, messageCount: members.length };
  });
  const wanted = new Set(threads.flatMap(({ hit, last }) => [hit.key, last]));
  const rows = new Map((await view.headers([...wanted])).map((row) => [row.key, row]));
  return threads.map(({ hit: { key, time, matchCount }, last, messageCount }): HeaderSearchRow => {
    const headers = rows.get(key)?.headers;
    return {
      ...idsOf(view, key),
      account: view.address,
      subject: headers?.subject ?? null,
      from: senderOf(rows.get(key)),
      to: unlessEmpty(formatAddresses(headers?.to ?? null)),
      cc: unlessEmpty(formatAddresses(headers?.cc ?? null)),
      reply_to: unlessEmpty(formatAddresses(headers?.replyTo ?? null)),
      received_at: formatTime(time),
      folders: unlessEmpty(folderPaths(view, key)),
      keywords: unlessEmpty(keywordsOf(view, key)),
      has_attachment: columns.has(key, Flag.hasAttachment),
      match_count: matchCount,
      message_count: messageCount,
      last_from: senderOf(rows.get(last)),
      last_at: formatTime(columns.receivedAt[last] ?? 0),
    };
  });
}

export async function contentRows(
  view: ContentView,
  hits: Hit[],
  snippetOf: (parts: BodyPart[]) => string,
): Promise<ContentSearchRow[]> {
  if (view.mode !== 'full') return headerRows(view, hits);
  // The snippets are cut while the headers are still being read.
  const contentsAndSnippets = view
    .contents(hits.map(({ key }) => key))
    .then((found) => found.map((content) => content && { ...content, snippet: snippetOf(content.parts) }));
  const [contents, rows] = await Promise.all([contentsAndSnippets, headerRows(view, hits)]);
  return rows.map((row, i): ContentSearchRow => {
    const content = contents[i];
    if (!content) return row;
    const attachments = attachmentList(view, content.key, content.attachments).filter(
      ({ inline }) => !inline,
    );
    return { ...row, snippet: content.snippet, attachments: unlessEmpty(attachments) };
  });
}
