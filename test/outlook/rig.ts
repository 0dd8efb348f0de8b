// Drives the Outlook provider against the in-process stand-in, with a plain map for a cache.
import { ProviderError } from '../../extension/providers/errors.ts';
import type { Http, HttpRequest } from '../../extension/providers/http.ts';
import { createOutlookProvider, OutlookSessions } from '../../extension/providers/outlook/index.ts';
import type { SourceContext, Step } from '../../extension/providers/provider.ts';
import { inProcessHttp } from '../in-process-http.ts';
import { MapCache, type StepKind } from '../map-cache.ts';
import { Mailbox, Webmail } from '../webmail/index.ts';

export const START = Date.UTC(2026, 0, 1);
export const HOUR = 3_600_000;

/** `count` messages an hour apart, oldest first, dealt round `folders`. */
export function mailboxOf(count: number, folders = ['Inbox'], address = 'me@example.com') {
  const mailbox = new Mailbox(address, 'Me');
  for (let i = 0; i < count; i++) {
    const fields = {
      subject: `Mail ${i}`,
      text: `Text ${i}`,
      date: START + i * HOUR,
      messageId: `${i}.${address}`,
    };
    mailbox.addParsed(fields, { labels: [folders[i % folders.length]], unread: i % 3 === 0 });
  }
  return mailbox;
}

export class Rig extends MapCache {
  readonly webmail = new Webmail();
  readonly sessions = new OutlookSessions();
  readonly provider = createOutlookProvider(this.sessions);
  readonly account;
  source;
  readonly sent: HttpRequest[] = [];
  hasTab = true;
  /** False makes each poll an agent's refresh. */
  routine = true;
  now = Date.UTC(2030, 0, 1);
  /** Changes a reply's JSON on its way back. */
  tamper?: (action: string, json: any, request: any) => void;
  /** Answers in the stand-in's place. */
  intercept?: (
    action: string,
    request: HttpRequest,
  ) => { status: number; body?: string; headers?: Record<string, string> } | undefined;

  constructor(
    readonly mailbox: Mailbox,
    options: { personal?: boolean; host?: string } = {},
  ) {
    super();
    this.account = this.webmail.addOutlook(mailbox, options);
    this.source = this.provider.open(mailbox.address);
    this.seePage();
  }

  seePage(account = this.account, tabId?: number) {
    const { url, headers } = account.pageRequest();
    this.sessions.observe(url, headers, { tabId });
  }

  /** As when the browser stops the background: what the provider held in memory is gone. */
  restart() {
    this.source = this.provider.open(this.mailbox.address);
  }

  readonly http: Http = async (request) => {
    const { route, url } = request;
    if (route === 'tab' && !this.hasTab) throw new ProviderError('no_tab', 'No tab.');
    this.sent.push(request);
    // The browser reports a request sent through a tab as if the page had made it.
    if (route === 'tab') this.sessions.observe(url, request.headers ?? {});
    const action = request.headers?.action ?? '';
    const own = this.intercept?.(action, request);
    if (own)
      return {
        status: own.status,
        url,
        headers: own.headers ?? {},
        body: new TextEncoder().encode(own.body),
      };
    const reply = await inProcessHttp(this.webmail)(request);
    if (this.tamper && action && reply.status === 200) {
      const json = JSON.parse(Buffer.from(reply.body).toString());
      this.tamper(action, json, JSON.parse(request.body ?? '').Body);
      reply.body = new TextEncoder().encode(JSON.stringify(json));
    }
    return reply;
  };

  get context(): SourceContext {
    const { http, cache, notBefore, mayFetchBodies, routine } = this;
    return { http, cache, notBefore, mayFetchBodies, routine, now: () => this.now };
  }

  /** The actions of the requests that `work` makes. */
  async actionsOf(work: () => Promise<unknown>) {
    const before = this.sent.length;
    await work();
    return this.sent.slice(before).map((request) => request.headers?.action);
  }

  /** Like `run`, but it tries a failed step again as the engine does. It fails if they stay failing. */
  async persist(...kinds: StepKind[]): Promise<Step> {
    for (let failures = 0; ; failures++) {
      try {
        return await this.run(...kinds);
      } catch (error) {
        if (!(error instanceof ProviderError) || failures >= 12) throw error;
      }
    }
  }

  bySubject(subject: string) {
    return [...this.messages.values()].find((message) => message.headers.subject === subject)!;
  }

  /** The cache, in the form of `expected`. */
  get cached() {
    const paths = new Map(this.folders.map((folder) => [folder.id, folder.path]));
    const messages = [...this.messages.values()].map(({ remoteId, headers, folderIds, keywords }) =>
      line(
        remoteId,
        headers.subject,
        paths.get(folderIds[0]),
        !keywords.includes('$seen'),
        keywords.includes('$flagged'),
      ),
    );
    return { folders: [...paths.values()].sort(), messages: messages.sort() };
  }

  get expected() {
    const view = this.mailbox.expected('outlook');
    const messages = view.messages
      .filter(({ date }) => date >= (this.notBefore ?? -Infinity))
      .map(({ id, subject, folders, unread, starred }) => line(id, subject, folders[0], unread, starred));
    return { folders: view.folders.map((folder) => folder.name).sort(), messages: messages.sort() };
  }
}

const line = (...fields: unknown[]) => fields.join(' | ');

/** A rig whose cache is full and whose feeds are live. */
export async function syncedRig(mailbox: Mailbox, options: { personal?: boolean; host?: string } = {}) {
  const rig = new Rig(mailbox, options);
  await rig.run('backfill', 'poll');
  return rig;
}

/** The first response message of a reply. */
export const firstMessage = (json: any) => json.Body.ResponseMessages.Items[0];

/** The answer to a request that made the server throw. */
export const thrownBy = (ExceptionName: string, FaultMessage = 'It failed.') => ({
  status: 500,
  body: JSON.stringify({ Body: { ErrorCode: 500, ExceptionName, FaultMessage, IsTransient: false } }),
});
