import { formatAddress } from '../address.ts';
import { htmlToText } from '../clean/index.ts';
import type { Address, Headers, OutgoingDraft } from '../model.ts';
import { escapeHtml, quoteText, textToHtml } from './quote.ts';
import { chooseRecipients } from './recipients.ts';
import { sanitizeHtml } from './sanitize.ts';
import { replySubject } from './subject.ts';

export interface ReplyInput {
  /** The message that is answered. `text` is its complete body. */
  source: { headers: Headers; receivedAt: number; text: string };
  account: string;
  ownAddresses: string[];
  body: string;
  format: 'plain' | 'html';
  replyAll: boolean;
}

export interface ComposedReply {
  from: Address;
  to: Address[];
  cc: Address[];
  subject: string;
  inReplyTo: string | null;
  references: string[];
  text: string;
  /** Null unless the format is `html`. */
  html: string | null;
  /** The same two without the quote. */
  unquoted: { text: string; html: string | null };
  warnings: string[];
}

const MESSAGE_ID = /<[^\s\p{Cc}<>]+>/gu;
const QUOTE_STYLE = 'margin:0 0 0 0.8ex;border-left:1px solid #ccc;padding-left:1ex';
const MAX_REMOVED_NAMED = 10;

const idsIn = (header: string | null): string[] => header?.match(MESSAGE_ID) ?? [];

/** In-Reply-To and References as RFC 5322, section 3.6.4, has them. */
function threading(headers: Headers): Pick<ComposedReply, 'inReplyTo' | 'references'> {
  const inReplyTo = idsIn(headers.rfcMessageId)[0] ?? null;
  const ancestors = headers.references?.length
    ? headers.references.flatMap(idsIn)
    : idsIn(headers.inReplyTo).slice(0, 1);
  const earlier = [...new Set(ancestors)].filter((id) => id !== inReplyTo);
  return { inReplyTo, references: inReplyTo ? [...earlier, inReplyTo] : earlier };
}

/** The line above the quote, in the form that mail programs recognise and fold away. */
function attribution({ headers, receivedAt }: ReplyInput['source']): string {
  const time = new Date(headers.sentAt ?? receivedAt);
  // Not through Intl, whose tables take 10 MiB to load.
  const [weekday, month] = time.toDateString().split(' ');
  const day = `${weekday}, ${month} ${time.getDate()}, ${time.getFullYear()}`;
  const clock = [time.getHours(), time.getMinutes()].map((part) => String(part).padStart(2, '0')).join(':');
  return `On ${day} at ${clock}, ${headers.from ? formatAddress(headers.from) : 'the sender'} wrote:`;
}

function htmlQuote(source: ReplyInput['source']): string {
  const quote = `<blockquote type="cite" style="${QUOTE_STYLE}">${textToHtml(source.text)}</blockquote>`;
  return `<br><div class="gmail_quote"><div>${escapeHtml(attribution(source))}</div>${quote}</div>`;
}

/** Much like the quote that a webmail adds by itself, under a block of headers. */
function webmailQuote({ headers, receivedAt, text }: ReplyInput['source']): string {
  const block = [
    `From: ${headers.from ? formatAddress(headers.from) : ''}`,
    `Sent: ${new Date(headers.sentAt ?? receivedAt).toUTCString()}`,
    `To: ${(headers.to ?? []).map(formatAddress).join('; ')}`,
    `Subject: ${headers.subject ?? ''}`,
  ];
  return `<hr>${textToHtml(`${block.join('\n')}\n\n${text}`)}`;
}

/** The HTML that can follow the new words in a saved draft. */
export const possibleQuotes = (source: ReplyInput['source']): string[] => [
  htmlQuote(source),
  webmailQuote(source),
];

/** The reply as an agent is shown it. */
export function composeReply({
  source,
  account,
  ownAddresses,
  body,
  format,
  replyAll,
}: ReplyInput): ComposedReply {
  const { warnings, ...recipients } = chooseRecipients(source.headers, account, ownAddresses, replyAll);
  const thread = threading(source.headers);
  if (!thread.inReplyTo) warnings.push('The Message-ID of the message is not known, so in_reply_to is null.');

  const safe = format === 'html' ? sanitizeHtml(body) : null;
  if (safe?.removed.length) {
    warnings.push(`Removed from the HTML: ${safe.removed.slice(0, MAX_REMOVED_NAMED).join(', ')}.`);
  }
  const newText = safe ? htmlToText(safe.html).text : body;
  return {
    ...recipients,
    subject: replySubject(source.headers.subject),
    ...thread,
    text: `${newText.trimEnd()}\n\n${attribution(source)}\n${quoteText(source.text)}`,
    html: safe && safe.html + htmlQuote(source),
    unquoted: { text: newText.trimEnd(), html: safe?.html ?? null },
    warnings,
  };
}

/** The reply as it is saved in the mailbox, which is always HTML. */
export function outgoingDraft(input: ReplyInput): OutgoingDraft {
  const { source, account, ownAddresses, body, format, replyAll } = input;
  const { from, to, cc } = chooseRecipients(source.headers, account, ownAddresses, replyAll);
  const newHtml = format === 'html' ? sanitizeHtml(body).html : textToHtml(body.trimEnd());
  return {
    from,
    to,
    cc,
    subject: replySubject(source.headers.subject),
    inReplyTo: threading(source.headers).inReplyTo,
    newHtml,
    html: newHtml + htmlQuote(source),
  };
}
