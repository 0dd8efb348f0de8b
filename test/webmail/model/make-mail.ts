import { addressParser } from 'postal-mime';
import { digest } from './hash.ts';
import type { Address, Attachment, Mail } from './types.ts';

/** `'Name <a@example.com>, b@example.com'`, or the same taken apart. */
type Addresses = string | Address | readonly (string | Address)[];

export interface MailFields {
  from?: Addresses;
  to?: Addresses;
  cc?: Addresses;
  bcc?: Addresses;
  replyTo?: Addresses;
  subject?: string;
  date?: Date | string | number;
  text?: string;
  html?: string;
  attachments?: readonly (Omit<Attachment, 'content' | 'type'> & {
    type?: string;
    content: Uint8Array | string;
  })[];
  /** Derived from the other fields by default. */
  messageId?: string;
  inReplyTo?: string;
  /** `inReplyTo` alone by default. */
  references?: readonly string[];
  listId?: string;
  /** As in `X-Gmail-Labels`: folders, and `Unread`, `Starred`, `Important`, `Answered`. */
  labels?: readonly string[];
  threadKey?: string;
  /** Further header lines, written as given. */
  headers?: Record<string, string>;
}

const DEFAULT_DATE = Date.UTC(2026, 0, 15, 9);

const addresses = (list: Addresses = []): Address[] =>
  [list].flat().flatMap((entry) => {
    if (typeof entry !== 'string') return entry;
    return addressParser(entry, { flatten: true }).map(({ name, address = '' }) => ({ name, address }));
  });

const bracketed = (id: string): string => (id.startsWith('<') ? id : `<${id}>`);

export function mailOf(fields: MailFields): Mail {
  const { subject = '', text, html, listId, headers, threadKey } = fields;
  const date = new Date(fields.date ?? DEFAULT_DATE).getTime();
  if (Number.isNaN(date)) throw new Error(`"${String(fields.date)}" is not a date.`);
  const from = addresses(fields.from ?? 'sender@example.org')[0];
  const to = addresses(fields.to ?? 'me@example.com');
  const messageId =
    fields.messageId ??
    `${digest(JSON.stringify([from, to, subject, date, text, html])).slice(0, 20)}@example.org`;
  const inReplyTo = fields.inReplyTo ? bracketed(fields.inReplyTo) : undefined;
  return {
    from,
    to,
    cc: addresses(fields.cc),
    bcc: addresses(fields.bcc),
    replyTo: addresses(fields.replyTo),
    subject,
    date,
    messageId: bracketed(messageId),
    inReplyTo,
    references: fields.references?.map(bracketed) ?? (inReplyTo ? [inReplyTo] : []),
    listId,
    headers,
    text,
    html,
    attachments: (fields.attachments ?? []).map((file) => ({
      ...file,
      type: file.type ?? 'application/octet-stream',
      content: typeof file.content === 'string' ? Buffer.from(file.content) : file.content,
    })),
    threadKey,
  };
}

const isPlain = (text: string): boolean => /^[ -~]*$/.test(text) && !text.includes('=?');

const encodeWords = (text: string): string =>
  isPlain(text)
    ? text
    : (text.match(/.{1,11}/gsu) ?? [])
        .map((run) => `=?UTF-8?B?${Buffer.from(run).toString('base64')}?=`)
        .join('\r\n ');

const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

const addressLine = (list: Address[]): string =>
  list
    .map(({ name, address }) =>
      name ? `${isPlain(name) ? quote(name) : encodeWords(name)} <${address}>` : address,
    )
    .join(',\r\n ');

const leaf = (headers: string[], content: Uint8Array): string =>
  [
    ...headers,
    'Content-Transfer-Encoding: base64',
    '',
    Buffer.from(content)
      .toString('base64')
      .replace(/.{76}(?!$)/g, '$&\r\n'),
  ].join('\r\n');

function multipart(kind: string, parts: string[]): string {
  if (parts.length === 1) return parts.join('');
  const boundary = `=_${kind}`;
  const body = parts.map((part) => `--${boundary}\r\n${part}\r\n`).join('');
  return `Content-Type: multipart/${kind}; boundary="${boundary}"\r\n\r\n${body}--${boundary}--`;
}

function filePart({ name, type, content, inline, contentId }: Attachment): string {
  const filename = isPlain(name) ? `filename=${quote(name)}` : `filename*=UTF-8''${encodeURIComponent(name)}`;
  const disposition = `Content-Disposition: ${inline ? 'inline' : 'attachment'}; ${filename}`;
  return leaf(
    [`Content-Type: ${type}`, disposition, ...(contentId ? [`Content-ID: <${contentId}>`] : [])],
    content,
  );
}

function headerLines(mail: Mail, extra: Record<string, string | undefined> = {}): string {
  const headers = {
    'X-GM-THRID': mail.threadKey,
    From: addressLine(mail.from ? [mail.from] : []),
    To: addressLine(mail.to),
    Cc: addressLine(mail.cc),
    Bcc: addressLine(mail.bcc),
    'Reply-To': addressLine(mail.replyTo),
    Subject: encodeWords(mail.subject),
    Date: new Date(mail.date).toUTCString().replace('GMT', '+0000'),
    'Message-ID': mail.messageId,
    'In-Reply-To': mail.inReplyTo,
    References: mail.references.join('\r\n '),
    'List-Id': mail.listId,
    'MIME-Version': '1.0',
    ...extra,
    ...mail.headers,
  };
  return Object.entries(headers)
    .flatMap(([name, value]) => (value ? `${name}: ${value}\r\n` : []))
    .join('');
}

function serialise(mail: Mail, extra?: Record<string, string | undefined>): Uint8Array {
  const texts = Object.entries({ plain: mail.text ?? (mail.html ? undefined : ''), html: mail.html }).flatMap(
    ([kind, text]) =>
      text === undefined ? [] : leaf([`Content-Type: text/${kind}; charset=utf-8`], Buffer.from(text)),
  );
  const body = multipart('mixed', [multipart('alternative', texts), ...mail.attachments.map(filePart)]);
  return Buffer.from(`${headerLines(mail, extra)}${body}\r\n`);
}

/** The source as delivered; for mail that was added already parsed, one written from its fields. */
export const rawOf = (mail: Mail): Uint8Array => mail.raw ?? serialise(mail);

/** The source up to its first empty line. */
export function headerBlockOf(mail: Mail): string {
  if (!mail.raw) return headerLines(mail);
  const raw = Buffer.from(mail.raw.buffer, mail.raw.byteOffset, mail.raw.length);
  const ends = [raw.indexOf('\n\r\n'), raw.indexOf('\n\n')].filter((end) => end >= 0);
  return raw.toString('utf8', 0, Math.min(raw.length, ...ends) + 1);
}

/** Builds the RFC 822 bytes of a mail. */
export function makeMail(fields: MailFields = {}): Uint8Array {
  const labels = fields.labels?.map((label) => (/[,"]/.test(label) ? quote(label) : label)).join(',');
  const header = labels === '' ? 'Archived' : labels && encodeWords(labels);
  return serialise(mailOf(fields), { 'X-Gmail-Labels': header });
}
