import { z } from 'zod';
import { hasFault, ProviderError } from '../errors.ts';
import type { Http, Route } from '../http.ts';
import { Routes } from '../routes.ts';
import { isRefusal, readReply, readFile } from './faults.ts';
import { isMetadataName, TRANSPORT_HEADERS } from './properties.ts';
import { envelope, type Body } from './requests.ts';
import type { OutlookSessions, OutlookSession } from './sessions.ts';
import { DOWNLOAD_HOST } from './sites.ts';

/** All that Mailsill may ask of Outlook. The page's token could also send, move and delete. */
const ALLOWED_ACTIONS = {
  GetOwaUserConfiguration: 'read',
  FindFolder: 'read',
  GetFolder: 'read',
  FindItem: 'read',
  SyncFolderItems: 'read',
  GetItem: 'read',
  GetAttachment: 'content',
  GetAttachmentDownloadToken: 'content',
  CreateItem: 'write',
} as const;

export type OutlookAction = keyof typeof ALLOWED_ACTIONS;

const metadataProperty = z.union([
  z.object({ FieldURI: z.string().refine(isMetadataName) }),
  z.object({ PropertyTag: z.literal(TRANSPORT_HEADERS) }),
]);

/** No item shape at all, or one that holds nothing but header properties. */
const metadataShape = z
  .strictObject({
    __type: z.string(),
    BaseShape: z.literal('IdOnly'),
    AdditionalProperties: z.array(metadataProperty).optional(),
  })
  .optional();

export interface OutlookCall {
  action: OutlookAction;
  body: Body;
  /** This route and no other, for the self-check. */
  route?: Route;
}

export interface Access {
  http: Http;
  mayFetchBodies: boolean;
}

export class Transport {
  private readonly routes = new WeakMap<OutlookSession, Routes>();

  constructor(private readonly sessions: OutlookSessions) {}

  /** Every call of the service passes here. Resolves to the reply's JSON. */
  async send(session: OutlookSession, call: OutlookCall, access: Access): Promise<unknown> {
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
    const body = envelope(action, fields);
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
    if (call.route) return sendBy(call.route);
    const routes = this.routes.get(session) ?? new Routes('tab');
    this.routes.set(session, routes);
    return routes.run(
      sendBy,
      // A write that got no reply may have taken effect, so it is not sent again.
      (error) =>
        isRefusal(error, 'token_refused', 'forbidden') || (kind !== 'write' && hasFault(error, 'network')),
      // The background may be refused for its origin, and a sleeping tab renews no token: both need the tab awake.
      (error) => isRefusal(error, 'forbidden', 'token_refused'),
    );
  }
}

/** The one request that is no call of the service. Its token, which is for downloads alone, comes from one. */
export async function downloadFile(
  address: string,
  id: string,
  token: string,
  http: Http,
): Promise<Uint8Array> {
  const path = `/owa/${encodeURIComponent(address)}/service.svc/s/GetFileAttachment`;
  const url = `https://${DOWNLOAD_HOST}${path}?id=${encodeURIComponent(id)}`;
  return readFile(await http({ route: 'background', method: 'GET', url, headers: { 'x-token': token } }));
}
