import { hasFault, ProviderError } from '../../errors.ts';
import type { HttpReply, Route } from '../../http.ts';
import type { SourceContext } from '../../provider.ts';
import { parseChanges, type ChangesReply } from '../replies/changes.ts';
import { parseList, type ListReply } from '../replies/list.ts';
import { feedOwner } from '../replies/page.ts';
import { parseThreads, withNamedMessages, type FullThread } from '../replies/threads.ts';
import {
  endedAtSignIn,
  isData,
  isHtml,
  isRefusal,
  jsonOf,
  rejectStopSigns,
  textOf,
  withStatedStatus,
} from './failures.ts';
import { send } from './gate.ts';
import {
  changesBody,
  DOWNLOAD_ORIGIN,
  feedRequest,
  listBody,
  messagesBody,
  ORIGIN,
  syncRequest,
  threadsBody,
  type Endpoint,
  type ListQuery,
  type GmailRequest,
  type GmailSession,
} from './requests.ts';
import type { Sessions } from './sessions.ts';

class SlotMoved extends ProviderError {
  constructor() {
    super('busy', "The browser's Gmail accounts changed during a request, so its reply was dropped.");
  }
}

/** Gmail turned a request away without acting on it. */
class Refused extends ProviderError {
  constructor(endpoint: Endpoint, status: number, route: Route) {
    const seen = `${endpoint} request: refused (${status === 0 ? 'redirect' : `HTTP ${status}`})`;
    if (status !== 400 && route === 'background')
      super('no_tab', `${seen}. Gmail may answer only through its own tab.`);
    else super(status === 401 ? 'signed_out' : 'protocol', `${seen} with a fresh token`);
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

  get route(): Route {
    return this.sessions.syncRoutes.preferred;
  }

  async list(query: ListQuery): Promise<ListReply> {
    return parseList(await this.read('bv', listBody(query, this.context.now())));
  }

  async changes(version: number): Promise<ChangesReply> {
    return parseChanges(await this.read('s', changesBody(version, this.context.now())));
  }

  /** Needs no `confirmOwner`. */
  async threads(ids: string[]): Promise<FullThread[]> {
    const { threads, owners } = parseThreads(await this.read('fd', threadsBody(ids)));
    // Another address there may also be an alias.
    if (owners.length !== 1 || owners[0] !== this.address) await this.confirmOwner();
    return threads;
  }

  /** Asks by name for those of the `wanted` messages that `threads` names without describing. */
  async completed(threads: FullThread[], wanted: Set<string>): Promise<FullThread[]> {
    const asked = threads.flatMap(({ id: threadId, messages }) => {
      const left = messages.filter(({ id, labels, envelope }) => wanted.has(id) && labels && !envelope);
      return left.length > 0 ? { threadId, messageIds: left.map(({ id }) => id) } : [];
    });
    return asked.length > 0
      ? withNamedMessages(threads, await this.read('fd', messagesBody(asked)))
      : threads;
  }

  /** Null when no answer came. Sent again only after a plain refusal, which shows that Gmail did not act on it. */
  async write(body: unknown): Promise<HttpReply | null> {
    const attempt = async (route: Route): Promise<HttpReply | null> => {
      const reply = await this.post('s', body, route).catch((error: unknown) => {
        if (hasFault(error, 'network', 'too_large')) return null;
        throw error;
      });
      if (!reply || isData(reply) || reply.status >= 500) return reply;
      rejectStopSigns(reply, this.context.now());
      if (!isRefusal(reply)) return reply;
      await this.renewOnce(new Refused('s', reply.status, route));
      return attempt(route);
    };
    return this.sessions.syncRoutes.run(attempt, (error) => error instanceof Refused);
  }

  /** Downloads redirect to a host that a page may not read, so they go by the tab only when the page must. */
  async download(name: string, build: (session: GmailSession) => GmailRequest): Promise<Uint8Array> {
    for (;;) {
      const route = this.sessions.pageRoutes.preferred;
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
    const feed = await this.askFeed();
    if (feed?.owner === this.address) return true;
    await this.renew();
    // The page has just shown that the account is signed in.
    if (feed?.status === 401) this.sessions.withoutFeed.add(this.address);
    return false;
  }

  private async askFeed(): Promise<{ owner: string | null; status: number } | null> {
    if (this.sessions.withoutFeed.has(this.address)) return null;
    const route = this.sessions.pageRoutes.preferred;
    try {
      const reply = await send(this.context, { ...feedRequest(this.session.slot), route });
      const owner = reply.status === 200 ? feedOwner(textOf(reply)) : null;
      if (owner === null) rejectStopSigns(reply, this.context.now());
      return { owner, status: reply.status };
    } catch (error) {
      if (hasFault(error, 'no_tab')) return null;
      throw error;
    }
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

  private async read(endpoint: Endpoint, body: unknown): Promise<unknown> {
    const attempt = async (route: Route): Promise<HttpReply> => {
      const reply = await this.post(endpoint, body, route);
      if (isData(reply)) return reply;
      rejectStopSigns(reply, this.context.now());
      if (!isRefusal(reply) && reply.status !== 0) return reply;
      await this.renewOnce(new Refused(endpoint, reply.status, route));
      return attempt(route);
    };
    const mayDiffer = (error: unknown): boolean => error instanceof Refused || hasFault(error, 'network');
    return jsonOf(endpoint, await this.sessions.syncRoutes.run(attempt, mayDiffer));
  }

  private async post(endpoint: Endpoint, body: unknown, route: Route): Promise<HttpReply> {
    const request = syncRequest(this.session, endpoint, body, this.context.now());
    return withStatedStatus(await send(this.context, { ...request, route }));
  }

  /** Loading the page also tells whether the failure was a sign-out. */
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
