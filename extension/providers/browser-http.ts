import { browser } from 'wxt/browser';
import { fromBase64 } from '../../shared/base64.ts';
import { noteDownload } from './collect-garbage.ts';
import { ProviderError } from './errors.ts';
import { exchange, type Exchange, type ExchangeOutcome } from './exchange.ts';
import type { Http, HttpReply, HttpRequest } from './http.ts';

/** Outlook's first listing of a large folder has taken half a minute. */
const TIMEOUT_MS = 120_000;
/** A tab that freezes in mid-request stops its own timer too. */
const TAB_GRACE_MS = 5_000;
const MAX_BYTES = 128 * 1024 * 1024;
/** A tab's answer crosses in one browser message, and binary data grows by a third on the way. */
const MAX_TAB_BYTES = 48 * 1024 * 1024;

/** Sends a request from the background, or from an open tab of the URL's origin. */
export const browserHttp: Http = async (request) => {
  const origin = webmailOrigin(request.url);
  const inTab = request.route === 'tab';
  const job = toExchange(request, inTab);
  const reply = toReply(inTab ? await exchangeInTab(origin, job) : await exchange(job), job);
  noteDownload(reply.body.length);
  return reply;
};

/** The manifest's host permissions are built from the providers' `hosts`. */
function webmailOrigin(url: string): string {
  const { origin } = new URL(url);
  const allowed: unknown = browser.runtime.getManifest().host_permissions;
  if (Array.isArray(allowed) && allowed.includes(`${origin}/*`)) return origin;
  throw new ProviderError('protocol', 'A request to a host that is not a webmail was refused.');
}

function toExchange(request: HttpRequest, inTab: boolean): Exchange {
  return {
    url: request.url,
    method: request.method,
    headers: request.headers ?? {},
    body: request.body ?? null,
    redirect: request.followRedirects ? 'follow' : 'manual',
    maxBytes: Math.min(request.maxBytes ?? MAX_BYTES, inTab ? MAX_TAB_BYTES : MAX_BYTES),
    timeoutMs: TIMEOUT_MS,
    inTab,
  };
}

async function exchangeInTab(origin: string, job: Exchange): Promise<ExchangeOutcome> {
  for (const tabId of await liveTabs(origin)) {
    const outcome = await inject(tabId, job);
    if (outcome.kind !== 'unsent') return outcome;
  }
  return { kind: 'unsent' };
}

/** The tabs that can run a script, those least likely to be slowed or closed first. */
async function liveTabs(origin: string): Promise<number[]> {
  const tabs = await browser.tabs.query({ url: `${origin}/*` });
  const rank = (tab: (typeof tabs)[number]): number =>
    (tab.status === 'complete' ? 2 : 0) + Number(tab.active);
  return tabs
    .filter((tab) => !tab.discarded && !tab.frozen && !tab.incognito)
    .sort((a, b) => rank(b) - rank(a))
    .flatMap((tab) => tab.id ?? []);
}

async function inject(tabId: number, job: Exchange): Promise<ExchangeOutcome> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise<[]>((resolve) => {
    timer = setTimeout(() => resolve([]), job.timeoutMs + TAB_GRACE_MS);
  });
  try {
    const [frame] = await Promise.race([
      browser.scripting.executeScript({
        target: { tabId },
        func: exchange,
        args: [job],
        injectImmediately: true,
      }),
      silence,
    ]);
    return frame?.result ?? { kind: 'no_reply' };
  } catch {
    // The tab may have closed before or after the request left, so a write must not count as unsent.
    return { kind: 'no_reply' };
  } finally {
    clearTimeout(timer);
  }
}

function toReply(outcome: ExchangeOutcome, job: Exchange): HttpReply {
  switch (outcome.kind) {
    case 'unsent':
      throw new ProviderError('no_tab', 'The webmail is not open in a tab, or its tab is asleep.');
    case 'no_reply':
      throw new ProviderError('network', 'The webmail gave no reply.');
    case 'too_large':
      throw new ProviderError('too_large', `The reply is larger than ${job.maxBytes} bytes.`);
    case 'reply': {
      const { status, url, headers, body } = outcome;
      if (body instanceof Uint8Array) return { status, url, headers, body };
      const bytes = 'text' in body ? new TextEncoder().encode(body.text) : fromBase64(body.base64);
      return { status, url, headers, body: bytes };
    }
  }
}
