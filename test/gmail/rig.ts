import { createGmailProvider } from '../../extension/providers/gmail/index.ts';
import { Memory } from '../../extension/providers/gmail/transport/memory.ts';
import type { Http, HttpReply, HttpRequest } from '../../extension/providers/http.ts';
import type { SourceContext } from '../../extension/providers/provider.ts';
import type { RemoteMessage } from '../../extension/mail/model.ts';
import { inProcessHttp } from '../in-process-http.ts';
import { MapCache } from '../map-cache.ts';
import { Mailbox, Webmail, type MailFields } from '../webmail/index.ts';

export const START = Date.UTC(2026, 2, 1);
export const HOUR = 3_600_000;

/** Adds `count` threads of one message, an hour apart, the first being the newest. */
export const fill = (mailbox: Mailbox, count: number, fields: (index: number) => MailFields = () => ({})) =>
  Array.from({ length: count }, (_, index) =>
    mailbox.addParsed({
      subject: `Topic ${mailbox.version} of ${mailbox.address}`,
      text: `Words ${index}`,
      date: START - (index + 1) * HOUR,
      ...fields(index),
    }),
  );

export function withJson(reply: HttpReply, change: (json: any) => unknown): HttpReply {
  const json = JSON.parse(Buffer.from(reply.body).toString());
  change(json);
  return { ...reply, body: new TextEncoder().encode(JSON.stringify(json)) };
}

/** The Gmail provider between the stand-in and a cache in memory, with no pace and a clock that stands still. */
export class GmailRig extends MapCache {
  time = START;
  hasTab = false;
  readonly webmail = new Webmail({ now: () => this.time });
  readonly faults = this.webmail.faults;
  readonly mailbox = new Mailbox();
  readonly account;
  memory = new Memory();
  hasRules = false;
  provider = createGmailProvider(this.memory);
  source = this.provider.open(this.mailbox.address);
  protected override admits = ({ receivedAt }: RemoteMessage) => receivedAt >= (this.notBefore ?? -Infinity);

  constructor({ conversationView = true } = {}) {
    super();
    this.account = this.webmail.addGmail(this.mailbox, { conversationView });
  }

  /** For replies that the stand-in has no fault for. */
  rewrite = (request: HttpRequest, send: Http) => send(request);

  rewriteJson(endpoint: string, change: (json: any) => unknown) {
    this.rewrite = async (request, send) =>
      request.url.includes(`/i/${endpoint}?`) ? withJson(await send(request), change) : send(request);
  }

  readonly http: Http = (request) => this.rewrite(request, this.fetch);

  private readonly fetch = inProcessHttp(this.webmail, () => this.hasTab);

  get context(): SourceContext {
    const { http, cache, notBefore, mayFetchBodies, hasRules, checkpoint } = this;
    return { http, cache, notBefore, mayFetchBodies, hasRules, checkpoint, now: () => this.time };
  }

  /** As when the browser is started again: only the cache and the checkpoint remain. */
  restart() {
    this.provider = createGmailProvider((this.memory = new Memory()));
    this.source = this.provider.open(this.mailbox.address);
  }

  /** One poll, and the sweep that it asks for. */
  async catchUp() {
    if ((await this.run('poll')).sweepSoon) await this.run('sweep');
  }

  /** The kinds of the requests that `work` makes. */
  async requestsOf(work: () => Promise<unknown>) {
    const before = this.webmail.requests.length;
    await work();
    return this.webmail.requests.slice(before).map(({ kind }) => kind);
  }

  cached(message: { webId: string }) {
    return this.messages.get(message.webId)!;
  }

  /** The cache, and below the mailbox, in a form in which they can be compared. */
  held() {
    const paths = new Map(this.folders.map((folder) => [folder.id, folder]));
    return [...this.messages.values()]
      .map(({ remoteId, remoteThreadId, receivedAt, folderIds, keywords }) => {
        const folders = folderIds.map((id) => paths.get(id)!).filter(({ role }) => role !== 'archive');
        const flags = [!keywords.includes('$seen'), keywords.includes('$flagged')];
        return [remoteId, remoteThreadId, receivedAt, folders.map(({ path }) => path).sort(), flags].join(
          ' ',
        );
      })
      .sort();
  }

  wanted() {
    return this.mailbox
      .expected('gmail')
      .messages.filter(({ date }) => date >= (this.notBefore ?? -Infinity))
      .map(({ id, threadId, date, folders, unread, starred }) =>
        [id, threadId, date, folders.toSorted(), [unread, starred]].join(' '),
      )
      .sort();
  }
}

/** A rig whose mailbox of `count` threads has been listed and polled. */
export async function synced(count: number, fields?: (index: number) => MailFields) {
  const rig = new GmailRig();
  const mail = fill(rig.mailbox, count, fields);
  await rig.run('backfill');
  await rig.catchUp();
  return { rig, mail };
}
