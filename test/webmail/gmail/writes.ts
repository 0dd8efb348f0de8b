import { z } from 'zod';
import { check } from '../exchange.ts';
import { hasRole } from '../model/folders.ts';
import { digest } from '../model/hash.ts';
import type { Address } from '../model/types.ts';
import type { GmailAccount } from './account.ts';
import { malformed } from './wire.ts';

const SENDING_LABELS = ['^pfg', '^f_bt', '^f_btns', '^f_cl'];

const address = z
  .tuple([z.literal(1), z.string().min(1), z.string().nullish()])
  .rest(z.unknown())
  .transform(([, email, name]): Address => ({ name: name ?? '', address: email }));
const addresses = z.array(address).nullish();
/** An array, checked by position. */
const positions = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .array(z.unknown())
    .transform((list): unknown => ({ ...list }))
    .pipe(z.object(shape));
const draftRecord = positions({
  0: z.string().regex(/^msg-a:r-?\d{1,19}$/),
  1: address,
  2: addresses,
  3: addresses,
  4: addresses,
  6: z.int().positive(),
  7: z.string(),
  8: positions({ 1: z.array(z.tuple([z.int(), z.string()])) }),
  10: z.array(z.string()),
  15: z.string().nullish(),
  51: z.string().regex(/^s:[0-9a-f]{16}\|#msg-a:r-?\d+\|0$/),
});
const payloadRecord = positions({
  1: positions({ 0: draftRecord, 1: z.string() }).nullish(),
  2: z.tuple([positions({ 3: z.string().regex(/^thread-a:r-?\d+$/), 4: z.tuple([draftRecord]) })]).nullish(),
  13: positions({ 0: draftRecord }).nullish(),
});

/** Saves a new draft, a reply or an update. With the labels or the mark of a send, the same request sends. */
export function applyWrite(
  account: GmailAccount,
  rowId: string,
  payload: unknown,
  now: number,
  markedAsSend: boolean,
): void {
  const { mailbox } = account;
  const { 1: reply, 2: fresh, 13: update } = check(payloadRecord, payload, malformed);
  const draft = (reply ?? update)?.[0] ?? fresh?.[0][4][0];
  if (!draft) throw malformed('The stand-in takes no write but a draft');
  const [threadId] = rowId.split('|');
  const answered = reply ? mailbox.get(reply[1]) : undefined;
  const previous = mailbox.get(draft[0]);
  const sends = markedAsSend || draft[10].some((label) => SENDING_LABELS.includes(label));
  if (reply && answered?.thread.webId !== threadId)
    throw malformed('The answered message is not in that thread');
  if (fresh && fresh[0][3] !== threadId) throw malformed('The new thread has two ids');
  if (previous ? !hasRole(previous, 'drafts') : update) throw malformed('That message is not a draft');
  if (!sends && !draft[10].includes('^r')) throw malformed('A draft needs the label ^r');
  if (draft[1].address.toLowerCase() !== mailbox.address.toLowerCase())
    throw malformed('From is not this account');
  if (previous) mailbox.remove(previous);
  const parentIds = answered?.messageId ? [...answered.references, answered.messageId] : undefined;
  const message = mailbox.addParsed(
    {
      from: draft[1],
      to: draft[2] ?? [],
      cc: draft[3] ?? [],
      bcc: draft[4] ?? [],
      subject: draft[7],
      date: now,
      html: draft[8][1].map(([, html]) => html).join(''),
      messageId: `CA${digest(`${draft[0]} ${mailbox.version}`, 'base64url')}@mail.gmail.com`,
      inReplyTo: draft[15] ?? undefined,
      references: parentIds ?? previous?.references,
    },
    { labels: [sends ? 'Sent' : 'Drafts'], webId: draft[0], threadWebId: threadId },
  );
  if (sends) mailbox.sent.push(message);
}
