import { html, scriptJson, type Reply } from '../exchange.ts';
import { escapeHtml, snippetOf } from '../model/text.ts';
import type { Message } from '../model/types.ts';
import { BUILD_LABEL, BUILD_NUMBER, hexId, type GmailAccount } from './account.ts';
import { labelDefinitions } from './labels.ts';
import { threadRecord } from './records.ts';
import { sparse } from './wire.ts';

const LISTED = 50;
const PREFETCHED = 5;
const FEED_ENTRIES = 20;
/** The real page weighs about 1.4 MB. */
const BALLAST = `/*${'var a=[1,"b"];'.repeat(100_000)}*/`;

/** The page's own poll, once and then seldom. */
function pollScript(account: GmailAccount): string {
  const { url, headers } = account.pageRequest();
  const body = JSON.stringify([
    null,
    null,
    [1, account.version, null, null, [null, 0], null, 1],
    [0, 0, null, 0, 284],
    2,
  ]);
  const poll = `fetch(${scriptJson(url)},${scriptJson({ method: 'POST', headers, body })})`;
  return `(function poll(){${poll};setTimeout(poll,300000)})();`;
}

/** `/mail/u/N/`: the session's values, and the first of the inbox with bodies, whether wanted or not. */
export function inboxPage(account: GmailAccount, accounts: readonly GmailAccount[], harsh: boolean): Reply {
  const { mailbox, ik, slot } = account;
  const rows = account.searches.find('in:^i', LISTED, account.conversationView).rows.slice(0, LISTED);
  const globals = sparse({
    2: BUILD_NUMBER,
    3: BUILD_LABEL,
    4: 'en',
    7: `/mail/u/${slot}`,
    8: LISTED,
    9: ik,
    10: mailbox.address,
  });
  const signedIn = accounts
    .filter((each) => each.signedIn)
    .map((each) => [each.mailbox.address, Number(each.slot === 0), 0, each.slot, each.mailbox.name])
    .reverse();
  const list = rows.map((row) =>
    sparse({ 1: row.thread.webId, 3: row.subject, 4: threadRecord(account, row, 'list') }),
  );
  const prefetched = rows.slice(0, PREFETCHED).map((row) => [0, threadRecord(account, row, 'bodies'), 0, 0]);
  const data = [
    {
      w43KIf: ['sdpc', account.token, ik, slot],
      sBEv4c: [
        ['ui', 'en'],
        ['mla', signedIn],
      ],
    },
    { hqyl8: [labelDefinitions(mailbox)], a6jdv: [['sils', null, JSON.stringify([[list]])]] },
    { Cl6csf: [['simls', 0, JSON.stringify([null, prefetched])]] },
  ];
  const scripts = [
    `var GLOBALS=${scriptJson(globals)};var GM_ID_KEY = "${ik}";var _GM_setData=function(){};`,
    ...data.map((values) => `_GM_setData(${scriptJson(values)});`),
    ...(harsh ? [BALLAST, pollScript(account)] : []),
  ];
  const address = escapeHtml(mailbox.address);
  const page = html(
    `Inbox - ${address} - Gmail`,
    `<h1>Stand-in for Gmail: ${address}</h1><ul>${rows.map(({ subject }) => `<li>${escapeHtml(subject)}</li>`).join('')}</ul>` +
      scripts.map((script) => `<script>${script}</script>`).join(''),
  );
  return {
    ...page,
    headers: { ...page.headers, 'content-security-policy': "require-trusted-types-for 'script'" },
  };
}

function feedEntry(message: Message, pageUrl: string): string {
  const time = new Date(message.date).toISOString().replace(/\.\d+/, '');
  const { name = '', address = '' } = message.from ?? {};
  return (
    `<entry><title>${escapeHtml(message.subject)}</title><summary>${escapeHtml(snippetOf(message))}</summary>` +
    `<link rel="alternate" href="${pageUrl}?message_id=${hexId(message)}&amp;view=conv" type="text/html"/>` +
    `<modified>${time}</modified><issued>${time}</issued><id>tag:gmail.google.com,2004:${BigInt(`0x${message.hex}`)}</id>` +
    `<author><name>${escapeHtml(name)}</name><email>${escapeHtml(address)}</email></author></entry>`
  );
}

/** `feed/atom`: unread mail only. */
export function atomFeed(account: GmailAccount, label = 'inbox'): Reply {
  const { rows } = account.searches.find(`in:"${label}" is:unread`, Infinity, true);
  const entries = rows.slice(0, FEED_ENTRIES).map((row) => feedEntry(row, account.pageUrl));
  return {
    headers: { 'content-type': 'text/xml; charset=UTF-8' },
    body:
      '<?xml version="1.0" encoding="UTF-8"?><feed version="0.3" xmlns="http://purl.org/atom/ns#">' +
      `<title>Gmail - Inbox for ${escapeHtml(account.mailbox.address)}</title>` +
      `<fullcount>${rows.length}</fullcount>${entries.join('')}</feed>`,
  };
}
