/** How the page itself downloads a file: with a token of its own, from another host. */
import { Refusal, type Exchange, type Route } from '../exchange.ts';
import { digest } from '../model/hash.ts';
import type { OutlookAccount } from './account.ts';
import { filesOf } from './signed.ts';

export const DOWNLOAD_HOST = 'attachments.office.net';
export const DOWNLOAD_TOKEN = 'GetAttachmentDownloadToken';
const PATH = /^\/owa\/([^/]+)\/service\.svc\/s\/GetFileAttachment$/;

export const downloadToken = ({ anchor }: OutlookAccount): string => `eyJ.${digest(anchor, 'base64url')}.x`;

export function routeDownload(exchange: Exchange, accounts: readonly OutlookAccount[]): Route | undefined {
  const address = PATH.exec(exchange.url.pathname)?.[1];
  if (!address) return undefined;
  const account = accounts.find(({ mailbox }) => mailbox.address === decodeURIComponent(address));
  const id = exchange.param('id') ?? '';
  Object.assign(exchange.record, {
    kind: 'GetFileAttachment',
    account: account?.mailbox.address,
    askedForBody: true,
    ids: [id],
  });
  return {
    answer() {
      if (exchange.header('authorization')) throw new Refusal('It has the mail token', { status: 500 });
      if (!account?.signedIn || exchange.header('x-token') !== downloadToken(account))
        throw new Refusal('Missing or wrong download token', { status: 401 });
      const found = account.ids.findAttachment(id);
      const file = found && filesOf(found.message)[found.index];
      if (!file) throw new Refusal('No such attachment', { status: 404 });
      const headers = { 'content-type': file.type, 'content-disposition': 'attachment' };
      return { headers, body: file.content };
    },
  };
}
