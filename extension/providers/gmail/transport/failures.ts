/** Tells Gmail's failures apart. Only a reply that is not mail is searched for words. */
import { free } from '../../../../shared/free.ts';
import { ProviderError } from '../../errors.ts';
import type { HttpReply } from '../../http.ts';
import { retryAfterMs } from '../../retry-after.ts';

const HOUR = 3_600_000;
const decoder = new TextDecoder();

export const textOf = (reply: HttpReply): string => decoder.decode(reply.body);

/** Gmail also renews its own cookies through the sign-in host, which only a tab can follow. */
export const signedOut = (): ProviderError =>
  new ProviderError(
    'signed_out',
    'This account is not signed in to Gmail, or Gmail has to be opened to renew its sign-in.',
  );

/** A bare HTTP 500, which may be about the request and not about load. */
export class ServerFault extends ProviderError {
  constructor() {
    super('busy', 'Gmail is busy (HTTP 500).');
  }
}

const challenged = (): ProviderError =>
  new ProviderError('locked_out', 'Gmail asks for a verification.', HOUR);

/** A lock-out or a challenge need not be in English, or in any known form. */
export class UnknownPage extends ProviderError {
  constructor() {
    super(
      'locked_out',
      'Gmail answers with an unknown page, which may be a lock-out or a verification.',
      HOUR,
    );
  }
}

export const endedAtSignIn = (reply: HttpReply): boolean =>
  reply.url.startsWith('https://accounts.google.com/');

export const isHtml = (reply: HttpReply): boolean =>
  reply.headers['content-type']?.includes('text/html') ?? /^\s*<(!doctype|html)/i.test(textOf(reply));

export const isUnknownPage = (reply: HttpReply): boolean =>
  [200, 403].includes(reply.status) && isHtml(reply);

/** A stale token, a missing cookie, a refused origin or a malformed request: Gmail did nothing. */
export const isRefusal = (reply: HttpReply): boolean => [400, 401, 403].includes(reply.status);

/** Throws if the reply says to stop or slow down. Never give it a reply that holds mail. */
export function rejectStopSigns(reply: HttpReply, now: number): void {
  const wait = retryAfterMs(reply.headers['retry-after'], now);
  const html = isHtml(reply) ? textOf(reply) : '';
  if (/<title[^<]{0,200}(Unusual Usage|Temporarily Locked)|gmail_server_error=3141/i.test(html)) {
    throw new ProviderError(
      'locked_out',
      'Gmail has locked this account for unusual usage. That usually ends after an hour.',
      Math.max(wait ?? 0, HOUR),
    );
  }
  if (/\/sorry\/|\/spreauth/.test(reply.url)) throw challenged();
  // The sign-in page has captchas and such links of its own.
  if (!endedAtSignIn(reply) && /\/sorry\/|\/spreauth|captcha/.test(html)) throw challenged();
  if (reply.status === 500 && wait === undefined) throw new ServerFault();
  if (reply.status === 429 || reply.status === 408 || reply.status >= 500) {
    throw new ProviderError('busy', `Gmail is busy (HTTP ${reply.status}).`, wait);
  }
}

/** The JSON of a reply that was neither refused nor redirected. It uses the reply's body up. */
export function jsonOf(request: string, reply: HttpReply): unknown {
  if (reply.status !== 200) throw new ProviderError('protocol', `${request} reply: HTTP ${reply.status}`);
  const text = textOf(reply).replace(/^\s*\)\]\}'/, '');
  try {
    const json: unknown = JSON.parse(text);
    free([reply.body]);
    return json;
  } catch {
    if (/^\s*(\[|$)/.test(text)) throw new ProviderError('network', `${request} reply: cut off`);
    throw new ProviderError('protocol', `${request} reply: expected JSON, found something else`);
  }
}

/** A `/sync/` error is `["er", …]` with its status at index 5, whatever the HTTP status says. */
export function withStatedStatus(reply: HttpReply): HttpReply {
  const start = decoder.decode(reply.body.subarray(0, 100));
  const stated = /^\s*(?:\)\]\}'\s*)?\["er"(?:,[^,]*){4},(\d{3})\b/.exec(start)?.[1];
  return reply.status === 200 && stated ? { ...reply, status: Number(stated) } : reply;
}

/** Whether a `/sync/` reply is data, whatever its content type claims. */
export const isData = (reply: HttpReply): boolean =>
  reply.status === 200 && /^\s*(\)\]\}'|\[)/.test(decoder.decode(reply.body.subarray(0, 16)));
