import { advance, countCodePoints } from '../../code-points.ts';
import type { CompactBody } from '../results.ts';
import type { Room } from './room.ts';

/** So many code points of a text are worth an entry of their own. */
export const SHORTEST_RANGE = 400;

export const startOf = (text: string, count: number): string => text.slice(0, advance(text, 0, count).index);

/** The text, or its first `count` code points and an ellipsis. */
export function abridged(text: string, count: number): string {
  const start = startOf(text, count);
  return start.length < text.length ? `${start}…` : text;
}

/** The message with only the first `count` code points of its body, which begins at `offset` of the whole. */
export function withRange<Message extends CompactBody>(
  message: Message,
  offset: number,
  count: number,
): Message {
  const { body, ...fields } = message;
  const kept = startOf(body, count);
  if (kept.length === body.length) return message;
  return {
    ...fields,
    body_content_status: 'partial',
    body_omissions: [...new Set([...(message.body_omissions ?? []), 'outside_range'])],
    quoted_included: message.quoted_included ?? false,
    body_total_chars: message.body_total_chars ?? countCodePoints(body),
    body_next_offset: offset + count,
    body: kept,
  } as Message;
}

/** What `around` makes of the message with as much of its body as fits. */
export function rangeWithin<Message extends CompactBody, Whole extends object>(
  message: Message,
  offset: number,
  room: Room,
  around: (message: Message) => Whole,
): Whole {
  if (room.holds(around(message))) return around(message);
  const most = withRange(message, offset, room.size);
  const ranged = (count: number): Whole => around(withRange(most, offset, count));
  return ranged(room.largest(1, countCodePoints(most.body) - 1, ranged));
}
