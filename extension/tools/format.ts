import { attachmentId, messageId, threadId } from '../../shared/ids.ts';
import type { ListedAttachment, WithoutEmptyLists } from '../../shared/tools/results.ts';
import { formatAddress } from '../mail/address.ts';
import type { Address, AttachmentInfo, Keyword } from '../mail/model.ts';
import { keywordsIn } from '../store/flags.ts';
import type { HeaderView } from '../store/views.ts';

const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0');

/** ISO 8601, with the offset that the browser's time zone had at that time. */
export function formatTime(time: number): string {
  const offset = -Math.round(new Date(time).getTimezoneOffset());
  const local = new Date(time + offset * 60_000).toISOString().slice(0, -5);
  return `${local}${offset < 0 ? '-' : '+'}${twoDigits(Math.abs(offset) / 60)}:${twoDigits(Math.abs(offset) % 60)}`;
}

export function formatAddresses(addresses: Address[] | null): string[] | null {
  return addresses?.map(formatAddress) ?? null;
}

export const unlessEmpty = <List extends unknown[] | null>(list: List): List | undefined =>
  list?.length === 0 ? undefined : list;

export function withoutEmptyLists<Fields extends object>(fields: Fields): WithoutEmptyLists<Fields> {
  const kept = Object.entries(fields).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return Object.fromEntries(kept) as WithoutEmptyLists<Fields>;
}

export function idsOf({ tag, columns }: HeaderView, key: number): { id: string; thread_id: string } {
  return {
    id: messageId(tag, columns.idHash[key] ?? 0),
    thread_id: threadId(tag, columns.threadHashOf(key)),
  };
}

export function folderPaths({ columns, folders }: HeaderView, key: number): string[] {
  const ids = columns.folderSets[columns.folderSet[key] ?? 0] ?? [];
  return folders.filter((folder) => ids.includes(folder.id)).map((folder) => folder.path);
}

export function keywordsOf({ columns }: HeaderView, key: number): Keyword[] {
  return keywordsIn(columns.flags[key] ?? 0);
}

/** Takes the message's whole list, since an attachment's id holds its place in it. */
export function attachmentList(
  view: HeaderView,
  key: number,
  attachments: AttachmentInfo[],
): ListedAttachment[] {
  return attachments.map(({ filename, contentType, size, inline }, index): ListedAttachment => ({
    attachment_id: attachmentId(view.tag, view.columns.idHash[key] ?? 0, index),
    filename,
    content_type: contentType,
    size,
    inline,
  }));
}
