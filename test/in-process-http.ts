import './browser-apis.ts';
import { ProviderError } from '../extension/providers/errors.ts';
import type { Http } from '../extension/providers/http.ts';
import type { Webmail } from './webmail/index.ts';

const SIGN_IN_HOSTS = /^https:\/\/(accounts|login|www)\./;

/** Requests to the stand-in without sockets, as a browser makes them: with cookies, an Origin, and no foreign hosts. */
export function inProcessHttp(webmail: Webmail, hasTab: () => boolean = () => true): Http {
  return async ({ route, method, url, headers, body, followRedirects }) => {
    if (route === 'tab' && !hasTab()) throw new ProviderError('no_tab', 'No tab of the webmail is open.');
    const origin = route === 'tab' ? new URL(url).origin : 'chrome-extension://test';
    for (;;) {
      const reply = await webmail
        .handle({ method, url, body, headers: { ...headers, origin, cookie: webmail.cookie(url) } })
        .catch((error) => {
          throw error instanceof TypeError ? new ProviderError('network', 'No reply came.') : error;
        });
      if (!reply.headers.location) return { ...reply, url, body: new Uint8Array(reply.body) };
      if (!followRedirects) return { status: 0, url, headers: {}, body: new Uint8Array() };
      url = new URL(reply.headers.location, url).href;
      const readable = route === 'tab' ? url.startsWith(`${origin}/`) : !SIGN_IN_HOSTS.test(url);
      if (!readable) throw new ProviderError('network', 'No reply came.');
    }
  };
}
