import { z } from 'zod';
import type { AttachmentInfo } from '../../../mail/model.ts';
import { parseReply, unexpectedAt } from '../../reply-shape.ts';
import {
  address,
  hexId,
  labelIds,
  listOf,
  positions,
  success,
  text,
  threadId,
  type WireMessage,
  type WireThread,
} from './records.ts';

export interface WireBody {
  html: string;
  css: string | null;
  clipped: boolean;
  attachments: AttachmentInfo[];
}

/** A message that Gmail named but did not describe has neither envelope nor body. */
export type FullMessage = WireMessage & { listId: string | null; body: WireBody | null };

export interface FullThread extends WireThread {
  messages: FullMessage[];
}

/** A reply of `/i/fd`. */
interface ThreadsReply {
  threads: FullThread[];
  /** The addresses that the reply gives as the mailbox's own, in lower case. */
  owners: string[];
}

const flag = z.number().nullable();

/** Null for an entry that names no part of the message, and so cannot be downloaded. */
const attachment: z.ZodType<AttachmentInfo | null> = positions({
  0: positions({
    0: flag,
    1: text,
    3: positions({ 2: text, 3: text, 4: z.number().nullable() }).nullable(),
  }),
}).transform(({ 0: { 0: isFile, 1: partId, 3: file } }) =>
  partId
    ? {
        locator: partId,
        filename: file?.[2] ?? '',
        contentType: file?.[3] ?? 'application/octet-stream',
        size: file?.[4] ?? null,
        inline: isFile === 0,
      }
    : null,
);

const bodyBlock = positions({
  1: listOf(positions({ 2: positions({ 1: text }).nullable() })),
  2: flag,
  4: positions({ 6: text }).nullable(),
});

const detail = positions({
  0: listOf(address),
  1: listOf(address),
  2: listOf(address),
  3: listOf(address),
  4: text,
  5: bodyBlock.nullable(),
  6: text.transform((snippet) => Boolean(snippet?.trim())),
  7: text,
  8: listOf(z.string()),
  9: text,
  11: address.nullable(),
  13: listOf(attachment).transform((files) => files.filter((file) => file !== null)),
});
type Detail = z.output<typeof detail>;

const summary = positions({
  0: z.string(),
  1: address.nullable(),
  2: z.number(),
  3: labelIds,
  // Mail is not worth losing over its List-Id.
  7: text.catch(null),
  11: text,
  27: hexId,
});

const entry = positions({
  0: threadId,
  1: positions({
    0: positions({ 1: text, 3: z.number(), 15: hexId }),
    1: listOf(summary),
  }).nullable(),
  2: listOf(positions({ 0: z.string(), 1: detail.nullable() })),
  4: z.number().nullable(),
});

const frame = positions({ 0: success, 1: listOf(entry) });

const summarised = (brief: z.output<typeof summary>): FullMessage => ({
  id: brief[0],
  hexId: brief[27],
  from: brief[1],
  dateMs: brief[2],
  labels: brief[3],
  inReplyTo: brief[11],
  hasAttachment: false,
  envelope: null,
  listId: brief[7],
  body: null,
});

/** Mail may have no text at all. If it has a snippet, though, its text is somewhere else. */
function bodyOf({ 5: block, 6: hasSnippet, 13: attachments }: Detail): WireBody | null {
  const parts = block?.[1].flatMap((part) => part[2]?.[1] ?? []) ?? [];
  if (parts.length === 0 && hasSnippet) return null;
  // Tags open in one part and close in another.
  return { html: parts.join(''), css: block?.[4]?.[6] ?? null, clipped: block?.[2] === 1, attachments };
}

function withDetail(message: FullMessage, full: Detail | null | undefined): FullMessage {
  if (!full) return message;
  return {
    ...message,
    inReplyTo: full[9] ?? message.inReplyTo,
    hasAttachment: full[13].some(({ inline }) => !inline),
    envelope: {
      subject: full[4],
      to: full[0],
      cc: full[1],
      bcc: full[2],
      replyTo: full[3],
      messageId: full[7],
      references: full[8],
    },
    body: bodyOf(full),
  };
}

/** The schema lets these be unset, as they may be for one message. Unset throughout, they have moved. */
function rejectMovedFields(reply: unknown, threads: FullThread[]): void {
  const messages = threads.flatMap((thread) => thread.messages);
  const described = messages.filter(({ envelope }) => envelope);
  if (messages.length > 1 && messages.every(({ labels }) => !labels)) {
    throw unexpectedAt('fd', reply, [1, 0, 1, 1, 0, 3], 'a list of labels');
  }
  if (messages.length > 1 && described.length === 0)
    throw unexpectedAt('fd', reply, [1, 0, 2], 'a list of messages');
  if (described.length > 0 && described.every(({ body }) => !body)) {
    throw unexpectedAt('fd', reply, [1, 0, 2, 0, 1, 5], 'a body');
  }
}

export function parseThreads(reply: unknown): ThreadsReply {
  const threads: FullThread[] = [];
  const owners = new Set<string>();
  for (const [index, slots] of parseReply('fd', frame, reply)[1].entries()) {
    const details = new Map(slots[2].map(({ 0: id, 1: full }) => [id, full]));
    for (const full of details.values()) if (full?.[11]) owners.add(full[11].address.toLowerCase());
    if (details.size > 0 && !slots[1]?.[1].length) {
      throw unexpectedAt('fd', reply, [1, index, 1, 1], 'a list of summaries');
    }
    // A thread that does not exist comes without messages.
    if (!slots[1]) continue;
    const { 0: head, 1: summaries } = slots[1];
    const messages = summaries.map((brief) => withDetail(summarised(brief), details.get(brief[0])));
    threads.push({
      id: slots[0],
      hexId: head[15],
      subject: head[1],
      dateMs: head[3],
      version: slots[4],
      sentTo: [],
      messages,
    });
  }
  rejectMovedFields(reply, threads);
  return { threads, owners: [...owners] };
}

/** The reply to a request for named messages. It tells nothing of what a summary does. */
export function parseNamed(reply: unknown): { messages: FullMessage[]; owners: string[] } {
  const described = parseReply('fd', frame, reply)[1].flatMap((slots) => slots[2]);
  const owners = described.flatMap(({ 1: full }) => full?.[11]?.address.toLowerCase() ?? []);
  const messages = described.map(({ 0: id, 1: full }) =>
    withDetail(summarised({ 0: id, 1: null, 2: 0, 3: null, 7: null, 11: null, 27: null }), full),
  );
  return { messages, owners: [...new Set(owners)] };
}

const partUrl = positions({ 0: positions({ 1: text, 3: positions({ 1: text }).nullable() }) });
const partUrls = positions({
  1: listOf(positions({ 2: listOf(positions({ 1: positions({ 13: listOf(partUrl) }).nullable() })) })),
});

/** Of the one message that was named. It holds the account's `ik`, and so is never stored. */
export function listedUrl(reply: unknown, partId: string): string | null {
  const parts = parseReply('fd', partUrls, reply)[1][0]?.[2][0]?.[1]?.[13];
  return parts?.find((part) => part[0][1] === partId)?.[0][3]?.[1] ?? null;
}

/** Adds the reply to a request for named messages, which has details and no summaries. */
export function withNamedMessages(threads: FullThread[], reply: unknown): FullThread[] {
  const described = parseReply('fd', frame, reply)[1].flatMap((slots) => slots[2]);
  const details = new Map(described.map(({ 0: id, 1: full }) => [id, full]));
  return threads.map((thread) => ({
    ...thread,
    messages: thread.messages.map((message) => withDetail(message, details.get(message.id))),
  }));
}
