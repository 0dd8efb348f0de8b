import { html, redirect, Refusal, type Exchange, type Reply } from '../exchange.ts';
import { digest } from '../model/hash.ts';
import { rawOf } from '../model/make-mail.ts';
import { cut, escapeHtml, formatAddress, snippetOf } from '../model/text.ts';
import type { Message } from '../model/types.ts';
import { ATTACHMENT_HOST, hexId, type GmailAccount } from './account.ts';
import { fileUrl, partId, pictureKey, wholeHtml } from './body.ts';
import { labelsOf } from './labels.ts';
import { QUOTED } from './plain-html.ts';
import { listIdOf } from './records.ts';
import { sparse, unlessEmpty } from './wire.ts';

const SOURCE_PAGE_LIMIT = 1_000_000;

type View = (account: GmailAccount, exchange: Exchange) => Reply;

const notFound = (reason: string): Refusal => new Refusal(reason, html('Not Found', '', 404));
const signature = ({ ik }: GmailAccount, { hex }: Message): string => digest(ik + hex, 'base64url');

function askedMessage({ mailbox }: GmailAccount, exchange: Exchange): Message | undefined {
  const hex = (exchange.param('msg') ?? exchange.param('th'))?.padStart(16, '0');
  const id = exchange.param('permmsgid') ?? hex ?? '';
  const message = mailbox.get(id);
  return message?.webId === id || message?.hex === id ? message : undefined;
}

function askedThread({ mailbox }: GmailAccount, exchange: Exchange): readonly Message[] {
  const thread = mailbox.threads.find(
    exchange.param('permthid') ?? exchange.param('th')?.padStart(16, '0') ?? '',
  );
  if (!thread?.messages.length) throw notFound('No such thread');
  return thread.messages;
}

function requireIk(exchange: Exchange): void {
  if (!exchange.param('ik')) throw notFound('ik is missing');
}

/** `view=att`: Gmail sends the browser on to its host for downloads. */
const startDownload: View = (account, exchange) => {
  const message = askedMessage(account, exchange);
  if (!message) throw notFound('No such message');
  const part = exchange.param('attid') ?? '';
  if (exchange.param('view') === 'fimg') {
    if (exchange.param('attbid') !== pictureKey(message, part)) throw notFound('Not a listed picture');
  } else if (exchange.harsh && message.attachments.some(({ inline }, at) => inline && partId(at) === part)) {
    throw notFound('An inline picture is not an attachment');
  }
  if (exchange.record.kind === 'raw' && (exchange.harsh || exchange.fault('raw-marks-read'))) {
    account.mailbox.setFlags(message, { unread: false });
  }
  const query = `${exchange.url.search}&saddbat=${signature(account, message)}`;
  return redirect(`https://${ATTACHMENT_HOST}/attachment/u/${account.slot}/${query}`);
};

export const finishDownload: View = (account, exchange) => {
  const message = askedMessage(account, exchange);
  if (!message || exchange.param('saddbat') !== signature(account, message))
    throw notFound('Not a link from Gmail');
  const part = exchange.param('attid');
  const file =
    part === '0'
      ? { type: 'message/rfc822', content: rawOf(message) }
      : message.attachments.find((_, index) => partId(index) === part);
  if (!file) throw notFound('No such part');
  const type = /^[\w.+-]+\/[\w.+-]+$/.test(file.type) ? file.type : 'application/octet-stream';
  return { headers: { 'content-type': type, 'content-disposition': 'attachment' }, body: file.content };
};

const sourcePage: View = (account, exchange) => {
  requireIk(exchange);
  const message = askedMessage(account, exchange);
  if (!message) return html('Original Message', 'The message you requested could not be found.');
  const source = cut(Buffer.from(rawOf(message)).toString(), SOURCE_PAGE_LIMIT);
  return html(
    'Original Message',
    `<pre class="raw_message_text" id="raw_message_text">${escapeHtml(source)}</pre>`,
  );
};

function printed(account: GmailAccount, messages: readonly Message[]): Reply {
  const tables = messages.map((message) => {
    const from = escapeHtml(message.from ? formatAddress(message.from) : '');
    const to = escapeHtml(message.to.map(formatAddress).join(', '));
    return (
      `<table class="message"><tr><td><b>${from}</b></td><td>${new Date(message.date).toUTCString()}</td></tr>` +
      `<tr><td colspan="2"><font class="recipient"><div>To: ${to}</div></font></td></tr>` +
      `<tr><td colspan="2">${wholeHtml(account.bodyOf(message))}</td></tr></table>`
    );
  });
  return html(`Gmail - ${escapeHtml(messages[0]?.subject ?? '')}`, tables.join('<hr>'));
}

const wholeMessage: View = (account, exchange) => {
  requireIk(exchange);
  const message = askedMessage(account, exchange);
  if (!message) throw notFound('No such message');
  return printed(account, [message]);
};

/** A link stands in place of quoted text. */
const withoutQuotes = (account: GmailAccount, message: Message): string =>
  account
    .bodyOf(message)
    .parts.map(([kind, text], index) =>
      kind === QUOTED ? `<span id=q_${hexId(message)}_${index} style="cursor:pointer">&hellip;</span>` : text,
    )
    .join('');

const conversationFiles = (account: GmailAccount, message: Message, inline: boolean): unknown[] | undefined =>
  unlessEmpty(
    message.attachments.flatMap((file, index) =>
      Boolean(file.inline) === inline
        ? [
            sparse({
              0: partId(index),
              1: file.name,
              2: file.type,
              3: file.content.length,
              9: fileUrl(message, index, account.ik),
            }),
          ]
        : [],
    ),
  );

const conversationDetail = (account: GmailAccount, message: Message): unknown[] =>
  sparse({
    0: hexId(message),
    1: message.to.map(formatAddress),
    2: message.cc.map(formatAddress),
    3: message.bcc.map(formatAddress),
    4: message.replyTo.map(formatAddress),
    5: message.subject,
    6: withoutQuotes(account, message),
    7: sparse({
      0: conversationFiles(account, message, false),
      4: conversationFiles(account, message, true),
    }),
    20: message.messageId,
    22: listIdOf(message),
  });

/** `view=cv`. Read messages between the first and the last are collapsed. Without `mb=0` it marks the thread read. */
const conversationView: View = (account, exchange) => {
  requireIk(exchange);
  const messages = askedThread(account, exchange);
  const head = sparse({
    0: 'cs',
    1: exchange.param('th'),
    3: messages.length,
    8: messages.map(hexId),
    11: messages.map((message) => [hexId(message), labelsOf(message)]),
    23: messages[0]?.subject,
  });
  const rows = messages.map((message, index) => {
    const parent = messages[index - 1];
    const collapsed = parent && index < messages.length - 1 && !message.unread;
    return sparse({
      0: 'ms',
      1: hexId(message),
      2: parent ? hexId(parent) : '',
      5: message.from?.name,
      6: message.from?.address,
      7: message.date - (message.date % 1000),
      8: snippetOf(message),
      9: labelsOf(message),
      12: message.subject,
      13: collapsed ? null : conversationDetail(account, message),
      60: message.webId.startsWith('msg-a') ? message.webId : undefined,
    });
  });
  if (exchange.param('mb') !== '0')
    for (const message of messages) account.mailbox.setFlags(message, { unread: false });
  const chunked = [head, ...rows]
    .map((row) => `${JSON.stringify([row])}\n`)
    .map((line) => `${line.length}\n${line}`);
  const body =
    exchange.param('rt') === 'c' ? chunked.join('') : JSON.stringify([[head, ...rows], account.ik]);
  return { headers: { 'content-type': 'text/javascript; charset=utf-8' }, body: `)]}'\n\n${body}` };
};

/** The older GET endpoints, by kind of request. */
export const VIEWS: Record<string, View> = {
  raw: startDownload,
  attachment: startDownload,
  om: sourcePage,
  lg: wholeMessage,
  cv: conversationView,
  pt: (account, exchange) => printed(account, askedThread(account, exchange)),
};
