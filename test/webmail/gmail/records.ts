import { hasRole } from '../model/folders.ts';
import { cut, snippetOf } from '../model/text.ts';
import type { Address, Attachment, Message } from '../model/types.ts';
import { hexId, type Conversation, type GmailAccount } from './account.ts';
import { fileUrl, partId, pictureUrl } from './body.ts';
import { labelsOf } from './labels.ts';
import { sparse, unlessEmpty } from './wire.ts';

/** How much of each message a Thread record holds: as in `bv`, in `s`, or in the page's prefetched mail. */
type Depth = 'list' | 'headers' | 'bodies';

const DETAIL_SNIPPET = 160;

const address = (who: Address): unknown[] => (who.name ? [1, who.address, who.name] : [1, who.address]);
const addresses = (list: Address[]): unknown[] | undefined => unlessEmpty(list.map(address));
const fileName = ({ name }: Attachment): string => name || 'noname';

/** The List-Id header without the list's description. */
export const listIdOf = ({ listId }: Message): string | undefined =>
  /<[^<>]*>/.exec(listId ?? '')?.[0] ?? listId;

const listedFiles = (message: Message, ik: string): unknown[] | undefined =>
  unlessEmpty(
    message.attachments.flatMap((file, index) =>
      file.inline
        ? []
        : [
            [
              file.type,
              fileName(file),
              file.content.length,
              partId(index),
              '',
              fileUrl(message, index, ik),
              0,
            ],
          ],
    ),
  );

const fileRecords = (message: Message, ik: string): unknown[][] =>
  message.attachments.map((file, index) => [
    file.inline ? 0 : 1,
    partId(index),
    1,
    [
      Number(file.type.startsWith('image/')),
      (file.inline ? pictureUrl : fileUrl)(message, index, ik),
      fileName(file),
      file.type,
      file.content.length,
    ],
  ]);

function senderCard({ from }: Message): unknown[] | undefined {
  const domain = from?.address.split('@')[1];
  return from && sparse({ 0: 0, 1: 1, 2: '', 3: -1, 7: domain, 8: domain, 10: 0, 16: from.address, 17: 1 });
}

/** Everyone whom the user wrote to in the thread: To and Cc merged, then Bcc. */
function ownRecipients(messages: readonly Message[]): unknown[] | undefined {
  const own = messages.filter((message) => hasRole(message, 'sent'));
  if (own.length === 0) return undefined;
  const pairs = (list: Address[]): unknown[] | undefined =>
    unlessEmpty([...new Map(list.map((who) => [who.address, [who.name, who.address]])).values()]);
  return sparse({
    0: pairs(own.flatMap(({ to, cc }) => [...to, ...cc])),
    1: pairs(own.flatMap(({ bcc }) => bcc)),
  });
}

function messageRecord(account: GmailAccount, message: Message, depth: Depth, newest: boolean): unknown[] {
  const record = sparse({
    0: message.webId,
    1: message.from && address(message.from),
    6: message.date,
    9: newest || message.unread || depth === 'bodies' ? snippetOf(message) : undefined,
    10: labelsOf(message),
    11: listedFiles(message, account.ik),
    15: message.inReplyTo,
    17: message.date,
    30: message.date,
    43: 0,
    55: hexId(message),
  });
  if (depth === 'list') return record;
  return Object.assign(record, {
    2: addresses(message.to),
    3: addresses(message.cc),
    4: addresses(message.bcc),
    5: addresses(message.replyTo),
    7: message.subject,
    8: depth === 'bodies' ? account.bodyOf(message).block : undefined,
    13: message.messageId,
    14: unlessEmpty(message.references),
  });
}

/** `match` is the newest message that matches the query, and gives the row its date. */
export function threadRecord(account: GmailAccount, match: Message, depth: Depth): unknown[] {
  const conversation = account.conversationOf(match);
  const { messages } = conversation;
  return sparse({
    0: messages[0]?.subject,
    1: snippetOf(match),
    2: match.date,
    3: conversation.id,
    4: messages.map((message) => messageRecord(account, message, depth, message === messages.at(-1))),
    14: ownRecipients(messages),
    16: 0,
    19: hexId(conversation),
  });
}

/** The head and the summaries of an `fd` entry. */
export function overview(account: GmailAccount, conversation: Conversation): unknown[] {
  const { id, messages } = conversation;
  const newest = messages.at(-1);
  const head = sparse({
    0: id,
    1: messages[0]?.subject,
    2: newest && snippetOf(newest),
    3: newest?.date,
    10: ownRecipients(messages),
    12: 0,
    15: hexId(conversation),
  });
  const summaries = messages.map((message) =>
    sparse({
      0: message.webId,
      1: message.from && address(message.from),
      2: message.date,
      3: labelsOf(message),
      6: message.date,
      7: listIdOf(message),
      10: snippetOf(message),
      11: message.inReplyTo,
      12: unlessEmpty(fileRecords(message, account.ik)),
      15: message.date,
      21: 0,
      27: hexId(message),
      39: message.messageId,
    }),
  );
  return [head, summaries];
}

export const detailRecord = (account: GmailAccount, message: Message, harsh: boolean): unknown[] =>
  sparse({
    0: addresses(message.to),
    1: addresses(message.cc),
    2: addresses(message.bcc),
    3: addresses(message.replyTo),
    4: message.subject,
    5: harsh ? account.bodyOf(message).shortBlock() : account.bodyOf(message).block,
    6: cut(snippetOf(message), DETAIL_SNIPPET),
    7: message.messageId,
    8: unlessEmpty(message.references),
    9: message.inReplyTo,
    10: senderCard(message),
    11: [1, account.mailbox.address],
    13: unlessEmpty(fileRecords(message, account.ik).map((file) => [file, null, ''])),
    16: message.date,
    29: ['en'],
    34: hexId(message),
  });
