import { MailCopy, suffixOf, Wording } from '../model/copies.ts';
import { Mailbox } from '../model/mailbox.ts';
import { mailOf } from '../model/make-mail.ts';
import type { Mail } from '../model/types.ts';

const ROUND_SIZE = 100;
const RARE_WORD = 'zebra';
const TOPICS = ['budget', 'travel', 'invoice', 'meeting', 'garden', 'lease', 'concert'];
const LABELS = [['Inbox'], ['Inbox'], ['Inbox', 'Unread'], ['Projects'], []];

/** A word that is in one message alone: the first of that hundred, counted from the oldest. */
export const syntheticRareWord = (hundred = 0): string => RARE_WORD + suffixOf(hundred);

/** Of every five messages, three form a thread and two stand alone. */
function original(n: number, to: string): Mail {
  const first = n % 5 < 3 ? n - (n % 5) : n;
  const topic = TOPICS[first % TOPICS.length];
  return mailOf({
    from: { name: `Sender ${n % 17}`, address: `sender${n % 17}@example.org` },
    to,
    subject: `${first < n ? 'Re: ' : ''}About the ${topic}`,
    text: `Here is note ${n} on the ${topic}.${n === 0 ? ` ${RARE_WORD}` : ''}\n`,
    messageId: `${n}@example.org`,
    inReplyTo: first < n ? `${n - 1}@example.org` : undefined,
  });
}

/** A mailbox of short, made-up messages at even gaps, which is quick to make at any size. */
export function syntheticMailbox(
  size: number,
  { address = 'me@example.com', newest = Date.UTC(2026, 0, 1), gapMs = 600_000 } = {},
): Mailbox {
  const mailbox = new Mailbox(address);
  const wording = new Wording((word) => Number(word === RARE_WORD));
  const originals = Array.from({ length: ROUND_SIZE }, (_, n) => original(n, address));
  for (let n = 0; n < size; n++) {
    const date = newest - (size - 1 - n) * gapMs;
    const copy = new MailCopy(originals[n % ROUND_SIZE]!, Math.floor(n / ROUND_SIZE), date, wording);
    mailbox.insert(copy, { labels: LABELS[n % LABELS.length] });
  }
  return mailbox;
}
