import type { AttachmentRecord, AttachmentsResult, FailedEntry } from '../results.ts';
import { shareOut } from './batch.ts';
import { SHORTEST_RANGE, startOf } from './body.ts';
import { headersWithin } from './headers.ts';
import type { Fitting, Room } from './room.ts';

type FileEntry = AttachmentRecord | FailedEntry;

const DESCRIPTION_SIZE = 1500;

export function shrinkAttachments(
  { attachments, ...envelope }: AttachmentsResult,
  { room, args }: Fitting<{ offset: number; format: 'auto' | 'base64' }, AttachmentsResult>,
): AttachmentsResult {
  // A range of base64 can be decoded by itself if its length is a multiple of four.
  const step = args.format === 'base64' ? 4 : 1;
  const ranged = (entry: FileEntry, count: number): FileEntry => {
    if ('error' in entry) return entry;
    const described = headersWithin({ ...entry, text: null }, room.part(DESCRIPTION_SIZE));
    const text = entry.text && startOf(entry.text, count);
    if (text?.length === entry.text?.length) return { ...described, text };
    return {
      ...described,
      content_status: 'partial',
      omissions: [...new Set([...entry.omissions, 'outside_range'])],
      next_offset: args.offset + count,
      text,
    };
  };
  const within = (entry: FileEntry, share: Room): FileEntry =>
    ranged(entry, step * share.largest(1, share.size, (steps) => ranged(entry, step * steps)));
  const free = room.part(room.size - room.sizeOf({ ...envelope, attachments: [] }));
  const least = (entry: FileEntry): FileEntry => ranged(entry, SHORTEST_RANGE);
  return { ...envelope, attachments: shareOut(attachments, free, { least, within }) };
}
