import type { HeaderResult, MessageResult } from '../results.ts';
import { rangeWithin } from './body.ts';
import { headersWithin, longestList, omissionsApart } from './headers.ts';
import type { Fitting } from './room.ts';

/** Kept free for `next_list_offset`. */
const OFFSET_SIZE = 32;

const nextListOffset = (offset: number, whole: object, shown: object): { next_list_offset?: number } =>
  longestList(shown) < longestList(whole) ? { next_list_offset: offset + longestList(shown) } : {};

/** Long lists take the room that the body leaves, and at least a share: more when the call goes on through them. */
export function shrinkMessage(
  { message, ...envelope }: MessageResult,
  { room, args }: Fitting<{ body_offset: number; list_offset: number }, MessageResult>,
): MessageResult {
  const free = room.size - room.sizeOf({ ...envelope, message: {} }) - OFFSET_SIZE;
  const share = args.list_offset > 0 ? 0.8 : args.body_offset > 0 ? 0.25 : 0.5;
  const bodySize = room.sizeOf([message.body.slice(0, room.size)]);
  const headers = headersWithin({ ...message, body: '' }, room.part(Math.max(free * share, free - bodySize)));
  const next = nextListOffset(args.list_offset, message, headers);
  return rangeWithin({ ...headers, body: message.body }, args.body_offset, room, (ranged) => ({
    ...envelope,
    ...next,
    message: ranged,
  }));
}

export function shrinkHeaderRecord(
  { message, ...rest }: HeaderResult,
  { room, args }: Fitting<{ list_offset: number }, HeaderResult>,
): HeaderResult {
  const [envelope, skipped] = omissionsApart(rest);
  const free = room.size - room.sizeOf({ ...envelope, message: {} }) - OFFSET_SIZE;
  const [shown, omissions] = omissionsApart(headersWithin({ ...message, ...skipped }, room.part(free)));
  return { ...envelope, ...omissions, ...nextListOffset(args.list_offset, message, shown), message: shown };
}
