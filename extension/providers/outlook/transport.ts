import { z } from 'zod';
import { ProviderError } from '../errors.ts';
import type { Http, Route } from '../http.ts';
import { isRefusal, readReply } from './faults.ts';
import { isMetadataName } from './properties.ts';
import { envelope, type Body } from './requests.ts';
import type { OutlookSessions, Session } from './sessions.ts';

/** All that Mailsill may ask of Outlook. The page's token could also send, move and delete. */
const ALLOWED_ACTIONS = {
  GetOwaUserConfiguration: 'read',
  FindFolder: 'read',
  FindItem: 'read',
  SyncFolderItems: 'read',
  GetItem: 'read',
  GetAttachment: 'content',
  CreateItem: 'write',
} as const;

export type Action = keyof typeof ALLOWED_ACTIONS;

/** The only version with which ids are known to survive a move. */
export const CURRENT_VERSION = 'V2018_01_08';

/** No item shape at all, or one that holds nothing but header properties. */
const metadataShape = z
  .strictObject({
    __type: z.string(),
    BaseShape: z.literal('IdOnly'),
    AdditionalProperties: z.array(z.object({ FieldURI: z.string().refine(isMetadataName) })).optional(),
  })
  .optional();

export interface Call {
  action: Action;
  body: Body;
  version?: string;
  /** This route and no other, for the self-check. */
  route?: Route;
}

export interface Access {
  http: Http;
  mayFetchBodies: boolean;
}

export class Transport {
  /** Where the tab's requests are turned away, the background goes first. */
  private readonly backgroundFirst = new WeakSet<Session>();

  constructor(private readonly sessions: OutlookSessions) {}

  /** Every request to Outlook passes here. Resolves to the reply's JSON. */
  async send(session: Session, call: Call, access: Access): Promise<unknown> {
    const { action } = call;
    if (!Object.hasOwn(ALLOWED_ACTIONS, action))
      throw new ProviderError('protocol', 'That action is not allowed.');
    const kind = ALLOWED_ACTIONS[action];
    // This one value is all that separates saving from sending.
    const fields = kind === 'write' ? { ...call.body, MessageDisposition: 'SaveOnly' } : call.body;
    if (
      !access.mayFetchBodies &&
      (kind === 'content' || !metadataShape.safeParse(fields.ItemShape).success)
    ) {
      throw new ProviderError('protocol', 'In metadata mode, Outlook is not asked for content.');
    }
    const url = `${session.base}service.svc?action=${action}&app=Mail`;
    const body = envelope(action, call.version ?? CURRENT_VERSION, fields);
    const headers = {
      ...session.headers,
      action,
      'content-type': 'application/json; charset=utf-8',
      prefer: 'IdType="ImmutableId"',
    };
    const sendBy = (route: Route): Promise<unknown> =>
      this.sessions.whileSending(url, session, async () =>
        readReply(action, await access.http({ route, method: 'POST', url, headers, body })),
      );
    return call.route ? sendBy(call.route) : this.byEitherRoute(session, kind === 'write', sendBy);
  }

  private async byEitherRoute(
    session: Session,
    isWrite: boolean,
    sendBy: (route: Route) => Promise<unknown>,
  ): Promise<unknown> {
    const failures = new Map<Route, ProviderError>();
    const routes: Route[] = this.backgroundFirst.has(session) ? ['background', 'tab'] : ['tab', 'background'];
    for (const route of routes) {
      try {
        const json = await sendBy(route);
        if (route === 'tab') this.backgroundFirst.delete(session);
        else if (failures.size > 0 && failures.get('tab')?.fault !== 'no_tab')
          this.backgroundFirst.add(session);
        return json;
      } catch (error) {
        if (!(error instanceof ProviderError)) throw error;
        const wasNotDone = error.fault === 'no_tab' || isRefusal(error, 'token_refused', 'forbidden');
        if (!wasNotDone && (isWrite || error.fault !== 'network')) throw error;
        failures.set(route, error);
      }
    }
    const [tab, background] = [failures.get('tab'), failures.get('background')];
    // The tab's failure tells more, since the background may be turned away for its origin alone.
    const tabTellsMore = tab?.fault !== 'no_tab' || isRefusal(background, 'forbidden');
    throw (tabTellsMore ? tab : background) ?? new ProviderError('network', 'Outlook gave no reply.');
  }
}
