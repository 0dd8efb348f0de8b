import type { Browser } from 'wxt/browser';

/** Chrome names the sender in `initiator`, Firefox in `originUrl`. */
export type SentRequest = Browser.webRequest.OnSendHeadersDetails & {
  originUrl?: string;
  incognito?: boolean;
};

/** Whether a page of this origin made the request, outside a private window. */
export const isSentBy = (origin: string, { initiator, originUrl = '', incognito }: SentRequest): boolean =>
  !incognito && `${initiator ?? originUrl}/`.startsWith(`${origin}/`);

export const headersOf = ({ requestHeaders = [] }: SentRequest): Record<string, string> =>
  Object.fromEntries(requestHeaders.map(({ name, value = '' }) => [name, value]));
