import type { GmailAccount, OutlookAccount, Webmail, WebResponse } from './index.ts';

// The stand-in's own tests speak the protocols through these few lines, not through the providers.

export const textOf = ({ body }: WebResponse) => Buffer.from(body).toString();
export const jsonOf = (response: WebResponse) => JSON.parse(textOf(response));

export function gmailClient(webmail: Webmail, account: GmailAccount) {
  const post = (call: string, body: unknown, headers = {}) =>
    webmail.handle({
      method: 'POST',
      url: `https://mail.google.com/sync/u/${account.slot}/i/${call}?hl=en&c=0&rt=r&pt=ji`,
      headers: { ...account.syncHeaders(), ...headers },
      body: JSON.stringify(body),
    });
  const get = async (path: string): Promise<WebResponse> => {
    const url = new URL(path, account.pageUrl).href;
    const response = await webmail.handle({ url, headers: { cookie: webmail.cookie(url) } });
    return response.headers.location ? get(response.headers.location) : response;
  };
  return {
    post,
    get,
    list: async (query: string, size = 50, page = 0) =>
      jsonOf(await post('bv', [[1, size, null, query, null, null, 1, 2000, null, page]])),
    fetch: async (...ids: string[]) => jsonOf(await post('fd', [ids.map((id) => [id, 1]), 2])),
    poll: async (version: number) =>
      jsonOf(
        await post('s', [null, null, [1, version, null, null, [null, 0], null, 1], [1, 0, null, 0, 284], 2]),
      ),
  };
}

export const typed = (type: string, fields: object = {}) => ({ __type: `${type}:#Exchange`, ...fields });

export const shape = (names: string[] = [], fields = {}) =>
  typed('ItemResponseShape', {
    BaseShape: 'IdOnly',
    AdditionalProperties: names.map((FieldURI) => typed('PropertyUri', { FieldURI })),
    ...fields,
  });

export function outlookClient(webmail: Webmail, account: OutlookAccount) {
  const post = (action: string, Body: object, headers = {}) =>
    webmail.handle({
      method: 'POST',
      url: `${account.serviceUrl}?action=${action}&app=Mail`,
      headers: {
        authorization: account.authorization,
        action,
        'content-type': 'application/json; charset=utf-8',
        prefer: 'IdType="ImmutableId"',
        ...headers,
      },
      body: JSON.stringify(
        typed(`${action}JsonRequest`, {
          Header: typed('JsonRequestHeaders', {
            RequestServerVersion: 'V2018_01_08',
            TimeZoneContext: typed('TimeZoneContext', {
              TimeZoneDefinition: typed('TimeZoneDefinitionType', { Id: 'UTC' }),
            }),
          }),
          Body,
        }),
      ),
    });
  const call = async (action: string, fields: object, headers = {}) =>
    jsonOf(await post(action, typed(`${action}Request`, fields), headers)).Body.ResponseMessages.Items;
  return {
    post,
    call,
    items: (ids: string[], ItemShape = shape()) =>
      call('GetItem', { ItemShape, ItemIds: ids.map((Id) => typed('ItemId', { Id })) }),
    sync: async (Id: string, SyncState: string | null = null, MaxChangesReturned = 200) => {
      const SyncFolderId = typed('TargetFolderId', { BaseFolderId: typed('DistinguishedFolderId', { Id }) });
      return (
        await call('SyncFolderItems', { ItemShape: shape(), SyncFolderId, SyncState, MaxChangesReturned })
      )[0];
    },
  };
}
