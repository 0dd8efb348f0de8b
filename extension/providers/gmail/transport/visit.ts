import { isWithin } from '../../../../shared/time-span.ts';
import { hasFault, ProviderError } from '../../errors.ts';
import type { HttpReply, Route } from '../../http.ts';
import type { SourceContext } from '../../provider.ts';
import { withNames } from '../labels.ts';
import { parseChanges, type ChangesReply } from '../replies/changes.ts';
import { parseConversation } from '../replies/conversation.ts';
import { parseList, type ListReply } from '../replies/list.ts';
import { isMailPage } from '../replies/page.ts';
import {
  listedUrl,
  parseNamed,
  parseThreads,
  withNamedMessages,
  type FullMessage,
  type FullThread,
} from '../replies/threads.ts';
import {
  endedAtSignIn,
  isData,
  isHtml,
  isRefusal,
  isUnknownPage,
  jsonOf,
  rejectStopSigns,
  textOf,
  withStatedStatus,
} from './failures.ts';
import { send } from './gate.ts';
import { Ladder, Refused, type ListFrame, type Rung, type Way } from './ladder.ts';
import type { Known } from './memory.ts';
import { isBroken, Outage } from './outage.ts';
import {
  changesBody,
  conversationRequest,
  DOWNLOAD_ORIGIN,
  listBody,
  messagesBody,
  ORIGIN,
  syncRequest,
  threadsBody,
  type Endpoint,
  type ListQuery,
  type GmailRequest,
  type GmailSession,
  type NamedMessages,
} from './requests.ts';
import type { Sessions } from './sessions.ts';

/** Gmail may count threads and not requests. At the default pace this makes about 60 a minute. */
const THREADS_PER_GAP = 2.5;
/** In place of a conversation Gmail may send its whole page, so `view=cv` is left alone for a while once it fails. */
const VIEW_REST_MS = 600_000;

export class SlotMoved extends ProviderError {
  constructor() {
    super('busy', "The browser's Gmail accounts changed during a request, so its reply was dropped.");
  }
}

/** Whether a download is the file itself, which may be any HTML at all, and not one of Gmail's own pages. */
function isFile(reply: HttpReply): boolean {
  if (reply.status !== 200) return false;
  if (reply.url.startsWith(`${DOWNLOAD_ORIGIN}/`)) return true;
  return reply.url.startsWith(`${ORIGIN}/`) && ('content-disposition' in reply.headers || !isHtml(reply));
}

/**
 * The requests of one operation, all made to one slot. Most replies do not name their mailbox, so whatever is
 * returned from them must first pass `confirmOwner`.
 */
export class Visit {
  private renewed = false;

  private constructor(
    private readonly sessions: Sessions,
    readonly address: string,
    readonly context: SourceContext,
    private session: GmailSession,
  ) {}

  /** If the account turns out to have moved to another slot, all that `work` read is dropped and it runs again. */
  static async run<Result>(
    sessions: Sessions,
    address: string,
    context: SourceContext,
    work: (visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    const attempt = async (): Promise<Result> =>
      work(new Visit(sessions, address, context, await sessions.current(context, address)));
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof SlotMoved) return attempt();
      throw error;
    }
  }

  get known(): Readonly<Known> {
    return this.sessions.memory.of(this.address);
  }

  note(change: Known): void {
    this.sessions.memory.note(this.address, change);
  }

  get threadsOutage(): Outage {
    return new Outage(this.sessions.memory, this.address, 'threads');
  }

  async list(query: ListQuery): Promise<ListReply> {
    const { cache, now } = this.context;
    const reply = await this.read('bv', (frame) => listBody(query, now(), frame), parseList);
    const { labels, oddLabels } = reply;
    if (!labels || !oddLabels) return reply;
    // A definition that was not understood is no sign that its label was deleted.
    return { ...reply, labels: withNames(cache, labels) };
  }

  async changes(version: number): Promise<ChangesReply> {
    return this.read('s', () => changesBody(version, this.context.now()), parseChanges).catch(
      (error: unknown) => {
        // A poll can do without the changes, and a list may need no tab.
        throw hasFault(error, 'no_tab') ? new ProviderError('protocol', error.message) : error;
      },
    );
  }

  /** Needs no `confirmOwner`. */
  async threads(ids: string[]): Promise<FullThread[]> {
    const { threads, owners } = await this.read('fd', () => threadsBody(ids), parseThreads, ids.length);
    await this.confirmUnless(owners);
    return threads;
  }

  /** Without their senders, dates and labels. Needs no `confirmOwner`. */
  async named(asked: NamedMessages[]): Promise<FullMessage[]> {
    const { messages, owners } = await this.readNamed(asked, parseNamed);
    await this.confirmUnless(owners);
    return messages;
  }

  /** The URL that Gmail gives for one part of a message. */
  partUrl(threadId: string, messageId: string, partId: string): Promise<string | null> {
    return this.readNamed([{ threadId, messageIds: [messageId] }], (reply) => listedUrl(reply, partId));
  }

  /** Asks by name for those of the `wanted` messages that `threads` names without describing. */
  async completed(threads: FullThread[], wanted: Set<string>): Promise<FullThread[]> {
    const asked = threads.flatMap(({ id: threadId, messages }) => {
      const left = messages.filter(({ id, labels, envelope }) => wanted.has(id) && labels && !envelope);
      return left.length > 0 ? { threadId, messageIds: left.map(({ id }) => id) } : [];
    });
    return asked.length > 0 ? this.readNamed(asked, (reply) => withNamedMessages(threads, reply)) : threads;
  }

  /** Null when Gmail does not give it. The request names the account by its `ik`. */
  async conversation(threadHexId: string): Promise<FullMessage[] | null> {
    const { viewFailedAt = -Infinity, pageRoute: route = 'background' } = this.known;
    if (isWithin(viewFailedAt, VIEW_REST_MS, this.context.now())) return null;
    try {
      const reply = await send(this.context, { ...conversationRequest(this.session, threadHexId), route });
      if (isData(reply)) return parseConversation(jsonOf('cv', reply));
      if (reply.status === 404) return null;
      if (!isMailPage(textOf(reply))) rejectStopSigns(reply, this.context.now());
    } catch (error) {
      if (!isBroken(error)) throw error;
    }
    // The page tells whether it was a sign-out or a lock-out.
    if (!this.renewed) await this.renew();
    this.note({ viewFailedAt: this.context.now() });
    return null;
  }

  /** Null when no answer came. Sent again only after a plain refusal, which shows that Gmail did not act on it. */
  async write(body: unknown): Promise<HttpReply | null> {
    const attempt = async (rung: Rung): Promise<HttpReply | null> => {
      const reply = await this.post('s', body, rung.way).catch((error: unknown) => {
        if (hasFault(error, 'network', 'too_large')) return null;
        throw error;
      });
      if (!reply || isData(reply) || reply.status >= 500) return reply;
      rejectStopSigns(reply, this.context.now());
      if (!isRefusal(reply)) return reply;
      await this.renewOnce(new Refused('s', reply.status, rung.way));
      return attempt(rung);
    };
    return this.climb('s', false, attempt);
  }

  /** Downloads redirect to a host that a page may not read, so they go by the tab only when the page must. */
  async download(name: string, build: (session: GmailSession) => GmailRequest): Promise<Uint8Array> {
    for (;;) {
      const route = this.known.pageRoute ?? 'background';
      let failure: ProviderError;
      try {
        const reply = await this.sendDownload(build(this.session), route);
        if (isFile(reply)) return reply.body;
        rejectStopSigns(reply, this.context.now());
        if (reply.status === 404) {
          await this.confirmOwner();
          throw new ProviderError('not_found', `Gmail no longer has this ${name}.`);
        }
        const seen = endedAtSignIn(reply) ? 'the sign-in page' : `HTTP ${reply.status}`;
        failure = new ProviderError('protocol', `${name} reply: ${seen}, and not a file`);
      } catch (error) {
        if (!hasFault(error, 'network')) throw error;
        failure = error;
      }
      await this.renewOnce(failure);
    }
  }

  /** Throws unless the slot still belongs to this account. True if the small feed showed it, false if the page had to. */
  async confirmOwner(): Promise<boolean> {
    const feed = await this.sessions.feed(this.context, this.address, this.session.slot);
    if (typeof feed === 'string') return true;
    await this.renew();
    // The page has just shown that the account is signed in.
    if (feed === 401) this.note({ withoutFeed: true });
    return false;
  }

  /** Another address in a reply may also be an alias. */
  private async confirmUnless(owners: string[]): Promise<void> {
    if (owners.length !== 1 || owners[0] !== this.address) await this.confirmOwner();
  }

  private async sendDownload(request: GmailRequest, pageRoute: Route): Promise<HttpReply> {
    const fromBackground = send(this.context, { ...request, route: 'background' });
    if (pageRoute === 'background') return fromBackground;
    const reply = await fromBackground.catch((error: unknown) => {
      if (hasFault(error, 'network')) return null;
      throw error;
    });
    if (reply && isFile(reply)) return reply;
    if (reply) rejectStopSigns(reply, this.context.now());
    return send(this.context, { ...request, route: 'tab' });
  }

  private readNamed<Reply>(asked: NamedMessages[], parse: (json: unknown) => Reply): Promise<Reply> {
    return this.read('fd', () => messagesBody(asked), parse, asked.length);
  }

  private read<Reply>(
    endpoint: Endpoint,
    bodyIn: (frame: ListFrame) => unknown,
    parse: (json: unknown) => Reply,
    threads = 0,
  ): Promise<Reply> {
    const attempt = async (rung: Rung, isProbe: boolean): Promise<Reply> => {
      const reply = await this.post(endpoint, bodyIn(rung.frame), rung.way, threads);
      if (isData(reply)) return parse(jsonOf(endpoint, reply));
      rejectStopSigns(reply, this.context.now());
      const isPage = isUnknownPage(reply);
      if (!isRefusal(reply) && reply.status !== 0 && !isPage) return parse(jsonOf(endpoint, reply));
      const refused = new Refused(endpoint, reply.status, rung.way, isPage);
      if (isProbe) throw refused;
      await this.renewOnce(refused);
      return attempt(rung, isProbe);
    };
    return this.climb(endpoint, true, attempt);
  }

  private climb<Result>(
    endpoint: Endpoint,
    mayProbe: boolean,
    attempt: (rung: Rung, isProbe: boolean) => Promise<Result>,
  ): Promise<Result> {
    const occasion = { endpoint, slot: this.session.slot, now: this.context.now(), mayProbe };
    return new Ladder(this.sessions.memory, this.address).climb(occasion, attempt);
  }

  private async post(endpoint: Endpoint, body: unknown, way: Way, threads = 0): Promise<HttpReply> {
    const headers = way === 'page' ? this.sessions.memory.pageHeaders(this.session.slot) : undefined;
    const request = syncRequest(this.session, endpoint, body, this.context.now(), headers);
    const route = way === 'background' ? way : 'tab';
    const weight = Math.max(1, threads / THREADS_PER_GAP);
    return withStatedStatus(await send(this.context, { ...request, route, weight }));
  }

  /** Loading the page also tells whether the failure was a sign-out or a lock-out. */
  private async renewOnce(failure: ProviderError): Promise<void> {
    if (this.renewed) throw failure;
    await this.renew();
  }

  private async renew(): Promise<void> {
    this.renewed = true;
    const session = await this.sessions.renew(this.context, this.address);
    if (session.slot !== this.session.slot) throw new SlotMoved();
    this.session = session;
  }
}
