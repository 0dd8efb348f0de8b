/** Looks through the slots for accounts. Any of them may be empty, signed out, or of an account without Gmail. */
import { hasFault, ProviderError } from '../../errors.ts';
import type { HttpReply, Route } from '../../http.ts';
import { Routes } from '../../routes.ts';
import { isMailPage, parsePage, type GmailPage, type SignedInAccount } from '../replies/page.ts';
import {
  endedAtSignIn,
  isUnknownPage,
  rejectStopSigns,
  ServerFault,
  signedOut,
  textOf,
  UnknownPage,
} from './failures.ts';
import { send, type Wire } from './gate.ts';
import { ORIGIN, pageRequest } from './requests.ts';

/** Google signs a browser in to ten accounts at most. */
export const SLOTS = Array.from({ length: 10 }, (_, slot) => slot);

export interface SlotPage extends GmailPage {
  slot: number;
  route: Route;
}

export interface Search {
  /** Without it, the search ends at the first page that lists the accounts. */
  address?: string;
  /** Where the address was last seen. */
  home?: number;
  /** These are tried by both routes, and their redirects are followed. */
  likely: number[];
  /** These get one request each. An unused slot redirects, so that costs next to nothing. */
  others: number[];
  route: Route;
}

export interface Findings {
  pages: SlotPage[];
  /** From the last page that listed them. */
  listed: SignedInAccount[] | null;
  /** By slot, in the order of their trial. */
  failures: Map<number, ProviderError>;
}

async function fetchPage(wire: Wire, slot: number, route: Route, follows: boolean): Promise<HttpReply> {
  const request = { ...pageRequest(slot), route };
  try {
    // Gmail sets its own cookies through redirects.
    return await send(wire, { ...request, followRedirects: follows });
  } catch (error) {
    if (!follows || !hasFault(error, 'network')) throw error;
    // A redirect to the sign-in host, which the extension may not read, looks like being offline.
    return send(wire, request);
  }
}

async function readPage(wire: Wire, slot: number, route: Route, follows: boolean): Promise<SlotPage> {
  const reply = await fetchPage(wire, slot, route, follows);
  const html = textOf(reply);
  const atGmail = reply.url.startsWith(`${ORIGIN}/`);
  if (reply.status === 200 && atGmail && isMailPage(html)) {
    // An unused slot redirects to the first.
    return { ...parsePage(html), slot: Number(/\/mail\/u\/(\d+)\//.exec(reply.url)?.[1] ?? slot), route };
  }
  rejectStopSigns(reply, wire.now());
  if (reply.status === 0 || reply.status === 401 || endedAtSignIn(reply) || !atGmail) throw signedOut();
  if (isUnknownPage(reply)) throw new UnknownPage();
  throw new ProviderError('protocol', `Gmail page: HTTP ${reply.status}, and not the mail application`);
}

function loadLikely(wire: Wire, slot: number, preferred: Route): Promise<SlotPage> {
  return Object.assign(new Routes('background'), { preferred }).run(
    (route) => readPage(wire, slot, route, true),
    // In Firefox the background cannot see a session that lives in a container.
    (error) => hasFault(error, 'network', 'signed_out', 'protocol') || error instanceof UnknownPage,
  );
}

/** A lock-out is one account's, but a call to slow down may be meant for all. */
const endsSearch = (error: ProviderError, isHome: boolean): boolean =>
  error.fault === 'busy'
    ? isHome || !(error instanceof ServerFault)
    : isHome && error.fault === 'locked_out' && !(error instanceof UnknownPage);

export async function searchSlots(wire: Wire, search: Search): Promise<Findings> {
  const { address, home, route } = search;
  const found: Findings = { pages: [], listed: null, failures: new Map() };
  let { likely, others } = search;
  const isNew = (slot: number): boolean =>
    !found.failures.has(slot) && !found.pages.some((page) => page.slot === slot);
  const tried = new Set<number>();
  for (;;) {
    const slot = [...likely, ...others].find((each) => !tried.has(each) && isNew(each));
    if (slot === undefined) return found;
    tried.add(slot);
    try {
      const page = await (likely.includes(slot)
        ? loadLikely(wire, slot, route)
        : readPage(wire, slot, 'background', false));
      found.pages.push(page);
      if (page.address === address) return found;
      if (!page.accounts) continue;
      found.listed = page.accounts;
      likely = page.accounts.filter((each) => each.address === address).map((each) => each.slot);
      others = [];
    } catch (error) {
      if (!(error instanceof ProviderError) || endsSearch(error, slot === home)) throw error;
      const wasOffline = [...found.failures.values()].some(({ fault }) => fault === 'network');
      if (wasOffline && error.fault === 'network') throw error;
      found.failures.set(slot, error);
    }
  }
}
