import { Exchange, html, redirect, Refusal } from './exchange.ts';
import type { Reply, RequestRecord, Route, WebRequest, WebResponse } from './exchange.ts';
import { Faults } from './faults.ts';
import { ATTACHMENT_HOST, GMAIL_COOKIE, GMAIL_HOST, GmailAccount } from './gmail/account.ts';
import { routeGmail } from './gmail/route.ts';
import type { Mailbox } from './model/mailbox.ts';
import { OUTLOOK_COOKIE, OUTLOOK_HOSTS, OutlookAccount, type OutlookOptions } from './outlook/account.ts';
import { DOWNLOAD_HOST, routeDownload } from './outlook/downloads.ts';
import { routeOutlook } from './outlook/route.ts';
import { answerWithFaults, encode } from './spoil.ts';

interface WebmailOptions {
  now?: () => number;
  /** How many of the latest requests `requests` keeps at least; 0 for none. */
  record?: number;
  harsh?: boolean;
}

const LOGIN_HOSTS = ['accounts.google.com', 'login.microsoftonline.com', 'login.live.com'];
const SIGN_IN_PATH = '/stand-in/sign-in';
const YEAR_SECONDS = 365 * 86_400;

/** Every name that the stand-in answers under. */
export const HOSTS = [GMAIL_HOST, ATTACHMENT_HOST, ...OUTLOOK_HOSTS, DOWNLOAD_HOST, ...LOGIN_HOSTS];

/** Gmail and Outlook on the web, as one browser profile sees them. */
export class Webmail {
  readonly gmail: GmailAccount[] = [];
  readonly outlook: OutlookAccount[] = [];
  readonly faults = new Faults();
  /** Oldest first. */
  readonly requests: RequestRecord[] = [];
  /** Runs before each request that is not the page's own, which waits for it: delay, hold, or change the mailbox. */
  onRequest?: (request: RequestRecord) => unknown;
  /** Every assumption that no evidence proves is turned against the client. docs/stand-in.md lists them. */
  harsh: boolean;
  readonly #now: () => number;
  readonly #keep: number;

  constructor({ now = () => Date.now(), record = 100_000, harsh = false }: WebmailOptions = {}) {
    this.harsh = harsh;
    this.#now = now;
    this.#keep = record;
  }

  /** Signs the mailbox in at the next `/u/N`. Runs with the same mail and `startedAt` give the same versions. */
  addGmail(mailbox: Mailbox, { conversationView = true, startedAt = this.#now() } = {}): GmailAccount {
    const account = new GmailAccount(mailbox, this.gmail.length, startedAt);
    account.conversationView = conversationView;
    this.gmail.push(account);
    return account;
  }

  /** Signs the mailbox in, in a tab of its own. */
  addOutlook(mailbox: Mailbox, options: OutlookOptions = {}): OutlookAccount {
    const account = new OutlookAccount(mailbox, options, this.#now);
    account.slot = this.outlook.filter(({ host }) => host === account.host).length;
    this.outlook.push(account);
    return account;
  }

  /** Two Gmail slots, or two Outlook tabs of one host, turn into each other's account. */
  swap<Account extends GmailAccount | OutlookAccount>(one: Account, other: Account): void {
    [one.slot, other.slot] = [other.slot, one.slot];
  }

  /** The Cookie header of a signed-in browser, for a host name or a URL. */
  cookie(hostOrUrl: string): string {
    const host = URL.canParse(hostOrUrl) ? new URL(hostOrUrl).host : hostOrUrl;
    if (host === GMAIL_HOST) return GMAIL_COOKIE;
    return OUTLOOK_HOSTS.includes(host) ? OUTLOOK_COOKIE : '';
  }

  /** One URL an account. Each sets a lasting cookie and lands on the account's page. */
  signInUrls(): string[] {
    return [...this.gmail, ...this.outlook].map(({ pageUrl }) => {
      const { origin, pathname } = new URL(pageUrl);
      return `${origin}${SIGN_IN_PATH}${pathname}`;
    });
  }

  /** Answers one request, and follows no redirect. Rejects with a TypeError if a fault drops the connection. */
  async handle(request: WebRequest): Promise<WebResponse> {
    const exchange = new Exchange(request, this.#now(), this);
    const { record } = exchange;
    let route = this.#route(exchange);
    this.#remember(record);
    const hold = exchange.fault('hold');
    if (hold || (this.onRequest && !record.own)) {
      await hold?.until?.();
      await this.onRequest?.(record);
      // The slot may have become another account meanwhile.
      route = this.#route(exchange);
    }
    let reply: Reply;
    try {
      reply = answerWithFaults(exchange, route);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      record.refusal = error.message;
      reply = error.reply;
    }
    const response = encode(reply);
    record.status = response.status;
    record.bytes = response.body.length;
    return response;
  }

  #route(exchange: Exchange): Route {
    const { host, pathname } = exchange.url;
    if (LOGIN_HOSTS.includes(host) || pathname.startsWith(`${SIGN_IN_PATH}/mail/`)) {
      Object.assign(exchange.record, { kind: 'sign-in', own: true });
      if (LOGIN_HOSTS.includes(host)) return { answer: () => html('Sign in', '<h1>Sign in</h1>') };
      const cookie = `${this.cookie(host)}; Path=/; Max-Age=${YEAR_SECONDS}; Secure; HttpOnly; SameSite=Lax`;
      return { answer: () => redirect(pathname.slice(SIGN_IN_PATH.length), { 'set-cookie': cookie }) };
    }
    let route: Route | undefined;
    if (host === GMAIL_HOST || host === ATTACHMENT_HOST) route = routeGmail(exchange, this.gmail);
    else if (OUTLOOK_HOSTS.includes(host)) route = routeOutlook(exchange, this.outlook);
    else if (host === DOWNLOAD_HOST) route = routeDownload(exchange, this.outlook);
    return route ?? { answer: () => html('Not Found', '', 404) };
  }

  #remember(record: RequestRecord): void {
    if (this.#keep === 0) return;
    this.requests.push(record);
    if (this.requests.length >= this.#keep * 2) this.requests.splice(0, this.#keep);
  }
}
