/** A reply of `view=cv`, the conversation as the older Gmail showed it. */
import { addressParser } from 'postal-mime';
import { z } from 'zod';
import type { AttachmentInfo } from '../../../mail/model.ts';
import { parseReply, unexpectedAt } from '../../reply-shape.ts';
import { listOf, positions, text, type WireAddress } from './records.ts';
import type { FullMessage } from './threads.ts';

/** A link stands in place of quoted text, and of the end of a long message. */
const LEFT_OUT = /<span id="?q_[0-9a-f]+_\d|[?&;]view=lg\b/;

export const wireAddresses = (list: ReturnType<typeof addressParser>): WireAddress[] =>
  list.flatMap((each) => each.group ?? each).map(({ name, address = '' }) => ({ name, address }));

const addresses = listOf(z.string()).transform((lines) =>
  wireAddresses(lines.flatMap((line) => addressParser(line))),
);

const files = (inline: boolean): z.ZodType<AttachmentInfo[]> =>
  listOf(
    positions({ 0: z.string(), 1: text, 2: text, 3: z.number().nullable() }).transform((slots) => ({
      locator: slots[0],
      filename: slots[1] ?? '',
      contentType: slots[2] ?? 'application/octet-stream',
      size: slots[3],
      inline,
    })),
  );

const detail = positions({
  1: addresses,
  2: addresses,
  3: addresses,
  4: addresses,
  6: z.string(),
  7: positions({ 0: files(false), 4: files(true) }).nullable(),
  20: text,
  22: text.catch(null),
});

const message: z.ZodType<FullMessage> = positions({
  1: z.string(),
  5: text,
  6: text,
  7: z.number(),
  9: z.array(z.string()),
  12: text,
  // A message that is collapsed has none.
  13: detail.nullable().catch(null),
}).transform(({ 13: full, ...slots }) => ({
  id: slots[1],
  hexId: slots[1],
  from: { name: slots[5], address: slots[6] ?? '' },
  dateMs: slots[7],
  labels: slots[9],
  inReplyTo: null,
  hasAttachment: Boolean(full?.[7]?.[0].length),
  envelope: full && {
    subject: slots[12],
    to: full[1],
    cc: full[2],
    bcc: full[3],
    replyTo: full[4],
    messageId: full[20],
    references: [],
  },
  listId: full?.[22] ?? null,
  body: full && {
    html: full[6],
    css: null,
    clipped: LEFT_OUT.test(full[6]),
    attachments: [...(full[7]?.[0] ?? []), ...(full[7]?.[4] ?? [])],
  },
}));

const frame = positions({ 0: z.array(z.array(z.unknown())) });

/** Its messages go by their hex ids. */
export function parseConversation(reply: unknown): FullMessage[] {
  const rows = parseReply('cv', frame, reply)[0];
  if (!rows.some(([kind]) => kind === 'cs')) throw unexpectedAt('cv', reply, [0], 'a conversation');
  return rows.filter(([kind]) => kind === 'ms').map((row) => parseReply('cv (message)', message, row));
}
