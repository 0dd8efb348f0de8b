/** Finds which slot an address has now, and the values that its requests need. */
import { hasFault, ProviderError } from '../../errors.ts';
import type { HttpReply, Route } from '../../http.ts';
import { Routes } from '../../routes.ts';
import { isMailPage, parsePage, type GmailPage, type SignedInAccount } from '../replies/page.ts';
import { endedAtSignIn, isHtml, rejectStopSigns, signedOut, textOf } from './failures.ts';
import { send, type Wire } from './gate.ts';
import { ORIGIN, pageRequest, tokenRequest, type GmailSession } from './requests.ts';

/** Google signs a browser in to ten accounts at most. */
const SLOTS = 10;

interface SlotPage extends GmailPage {
  slot: number;
}

async function fetchPage(wire: Wire, slot: number, route: Route): Promise<HttpReply> {
  const request = { ...pageRequest(slot), route };
  try {
    // Gmail sets its own cookies through redirects.
    return await send(wire, { ...request, followRedirects: true });
  } catch (error) {
    if (!hasFault(error, 'network')) throw error;
    // A redirect to the sign-in host, which the extension may not read, looks like being offline.
    return send(wire, request);
  }
}

async function readPage(wire: Wire, slot: number, route: Route): Promise<SlotPage> {
  const reply = await fetchPage(wire, slot, route);
  const html = textOf(reply);
  const atGmail = reply.url.startsWith(`${ORIGIN}/`);
  if (reply.status === 200 && atGmail && isMailPage(html)) {
    // An unused slot redirects to the first.
    return { ...parsePage(html), slot: Number(/\/mail\/u\/(\d+)\//.exec(reply.url)?.[1] ?? slot) };
  }
  rejectStopSigns(reply, wire.now());
  if (reply.status === 0 || reply.status === 401 || endedAtSignIn(reply) || !atGmail) throw signedOut();
  throw new ProviderError('protocol', `Gmail page: HTTP ${reply.status}, and not the mail application`);
}

export class Sessions {
  /** How `/sync/` requests travel. Gmail may refuse the background there and yet serve it the page. */
  readonly syncRoutes = new Routes('background');
  readonly pageRoutes = new Routes('background');
  /** Accounts whose feed asks for a password. Each such answer can raise a dialog in the browser. */
  readonly withoutFeed = new Set<string>();
  private readonly known = new Map<string, GmailSession>();
  private readonly lastSlots = new Map<string, number>();

  async accounts(wire: Wire): Promise<SignedInAccount[]> {
    const first = await this.load(wire, 0);
    if (!first) return [];
    const listed = first.accounts ?? (await this.walk(wire, first));
    const accounts = listed.some(({ address }) => address === first.address)
      ? listed
      : [{ address: first.address, name: '', slot: first.slot }, ...listed];
    for (const { address, slot } of accounts) this.lastSlots.set(address, slot);
    return accounts.toSorted((a, b) => a.slot - b.slot);
  }

  async current(wire: Wire, address: string): Promise<GmailSession> {
    return this.known.get(address) ?? this.renew(wire, address);
  }

  /** Always through the page, which names its account: a token alone could be that of the slot's next owner. */
  async renew(wire: Wire, address: string): Promise<GmailSession> {
    this.known.delete(address);
    const page = await this.find(wire, address);
    if (!page) {
      this.lastSlots.delete(address);
      throw signedOut();
    }
    return this.remember(page, page.token ?? (await this.fetchToken(wire, page.slot)));
  }

  private async find(wire: Wire, address: string): Promise<SlotPage | null> {
    const lastSlot = this.lastSlots.get(address) ?? 0;
    const page = (await this.load(wire, lastSlot)) ?? (lastSlot === 0 ? null : await this.load(wire, 0));
    if (!page || page.address === address) return page;
    const accounts = page.accounts ?? (await this.walk(wire, page));
    const account = accounts.find((listed) => listed.address === address);
    const own = account && (await this.load(wire, account.slot));
    return own?.address === address ? own : null;
  }

  /** For a page that lists no accounts: tries slot after slot. */
  private async walk(wire: Wire, seen: SlotPage): Promise<SignedInAccount[]> {
    const accounts: SignedInAccount[] = [];
    for (let slot = 0; slot < SLOTS; slot += 1) {
      const page = slot === seen.slot ? seen : await this.load(wire, slot);
      if (!page || accounts.some(({ address }) => address === page.address)) break;
      accounts.push({ address: page.address, name: '', slot: page.slot });
    }
    return accounts;
  }

  /** Null when nobody is signed in there. */
  private async load(wire: Wire, slot: number): Promise<SlotPage | null> {
    try {
      const page = await this.pageRoutes.run(
        (route) => readPage(wire, slot, route),
        // In Firefox the background cannot see a session that lives in a container.
        (error) => hasFault(error, 'network', 'signed_out', 'protocol'),
      );
      if (page.token) this.remember(page, page.token);
      return page;
    } catch (error) {
      if (hasFault(error, 'signed_out')) return null;
      throw error;
    }
  }

  private async fetchToken(wire: Wire, slot: number): Promise<string> {
    const reply = await send(wire, { ...tokenRequest(slot), route: this.pageRoutes.preferred });
    const token = textOf(reply).trim();
    if (reply.status === 200 && !isHtml(reply) && /^[!-~]+$/.test(token)) return token;
    rejectStopSigns(reply, wire.now());
    throw new ProviderError('protocol', `token reply: HTTP ${reply.status}, and no token`);
  }

  private remember({ address, slot, ik, buildNumber, buildLabel }: SlotPage, token: string): GmailSession {
    const session = { slot, ik, buildNumber, buildLabel, token };
    this.known.set(address, session);
    this.lastSlots.set(address, slot);
    return session;
  }
}
