/** Finds which slot an address has now, and the values that its requests need. No account waits for another here. */
import { isWithin } from '../../../../shared/time-span.ts';
import { hasFault, ProviderError } from '../../errors.ts';
import type { Route } from '../../http.ts';
import { Routes } from '../../routes.ts';
import { feedOwner, type SignedInAccount } from '../replies/page.ts';
import { isHtml, rejectStopSigns, ServerFault, signedOut, textOf } from './failures.ts';
import { send, type Wire } from './gate.ts';
import type { Memory } from './memory.ts';
import { feedRequest, tokenRequest, type GmailSession } from './requests.ts';
import { searchSlots, SLOTS, type Findings, type Search, type SlotPage } from './slots.ts';

/** A search of all slots takes many requests, or the page of another account. A new tab ends this wait. */
const SEARCH_ALL_EVERY = 3_600_000;

const troubleIn = (failures: (ProviderError | undefined)[]): ProviderError | undefined =>
  failures.find((error) => error && error.fault !== 'signed_out');

export class Sessions {
  constructor(readonly memory: Memory) {}

  async accounts(wire: Wire): Promise<SignedInAccount[]> {
    const likely = [...this.memory.tabSlots, 0];
    const { pages, listed, failures } = await this.search(wire, {
      likely,
      others: SLOTS,
      route: 'background',
    });
    const trouble = troubleIn([...failures.values()]);
    if (pages.length === 0 && trouble) throw trouble;
    const all = [...pages.map(({ address, slot }) => ({ address, name: '', slot })), ...(listed ?? [])];
    // The list also has the accounts without Gmail.
    const accounts = all.filter(({ slot }) => failures.get(slot)?.fault !== 'signed_out');
    for (const { address, slot } of accounts) this.memory.note(address, { slot, absence: undefined });
    return [...new Map(accounts.map((each) => [each.address, each])).values()].sort(
      (a, b) => a.slot - b.slot,
    );
  }

  async current(wire: Wire, address: string): Promise<GmailSession> {
    return this.memory.of(address).session ?? this.renew(wire, address);
  }

  /** Always through the page, which names its account: a token alone could be that of the slot's next owner. */
  async renew(wire: Wire, address: string): Promise<GmailSession> {
    this.memory.note(address, { session: undefined });
    const page = await this.find(wire, address);
    return this.remember(page, page.token ?? (await this.fetchToken(wire, page)));
  }

  /** The feed of unread mail, if it is this account's. Else its status, or null where it was not asked for. */
  async feed(wire: Wire, address: string, slot: number): Promise<string | number | null> {
    const { withoutFeed, pageRoute: route = 'background' } = this.memory.of(address);
    if (withoutFeed) return null;
    try {
      const reply = await send(wire, { ...feedRequest(slot), route });
      const xml = reply.status === 200 ? textOf(reply) : '';
      const owner = feedOwner(xml);
      if (owner === null) rejectStopSigns(reply, wire.now());
      return owner === address ? xml : reply.status;
    } catch (error) {
      if (hasFault(error, 'no_tab') || error instanceof ServerFault) return null;
      throw error;
    }
  }

  private async find(wire: Wire, address: string): Promise<SlotPage> {
    const { slot: home, absence, isSignedOut, pageRoute: route = 'background' } = this.memory.of(address);
    const recent = absence && isWithin(absence.at, SEARCH_ALL_EVERY, wire.now()) ? absence : undefined;
    const isFree = (slot: number): boolean => !recent?.taken.includes(slot);
    const seen = [...(home === undefined ? [] : [home]), ...this.memory.tabSlots].filter(isFree);
    // A new sign-in takes the first free slot.
    const likely = [...seen, ...SLOTS.filter(isFree).slice(0, 1)];
    // A sign-out is told at once, since an agent may be waiting. The next try looks everywhere.
    const isFirstLook = isSignedOut === false;
    // Where others are signed in, the redirect of an unused slot leads to the page of one of them.
    const slots = recent?.taken.length
      ? { likely: [], others: likely }
      : { likely, others: recent || isFirstLook ? [] : SLOTS };
    const { pages, listed, failures } = await this.search(wire, { address, home, route, ...slots });
    const own = pages.find((page) => page.address === address);
    if (own) return own;

    const listedAt = listed?.filter((each) => each.address === address).map(({ slot }) => failures.get(slot));
    const trouble = troubleIn(listedAt ?? [...failures.values()]);
    const others = [...pages, ...(listed ?? [])].filter((each) => each.address !== address);
    const taken = [...new Set([...(listed ? [] : (recent?.taken ?? [])), ...others.map(({ slot }) => slot)])];
    this.memory.note(address, {
      absence: isFirstLook && !listed ? undefined : { at: recent?.at ?? wire.now(), taken },
      isSignedOut: trouble ? undefined : true,
    });
    throw trouble ?? signedOut();
  }

  private async search(wire: Wire, search: Search): Promise<Findings> {
    const found = await searchSlots(wire, search);
    for (const page of found.pages) if (page.token) this.remember(page, page.token);
    return found;
  }

  private fetchToken(wire: Wire, page: SlotPage): Promise<string> {
    const attempt = async (route: Route): Promise<string> => {
      const reply = await send(wire, { ...tokenRequest(page.slot), route });
      const token = textOf(reply).trim();
      if (reply.status === 200 && !isHtml(reply) && /^[!-~]+$/.test(token)) return token;
      rejectStopSigns(reply, wire.now());
      throw new ProviderError('protocol', `token reply: HTTP ${reply.status}, and no token`);
    };
    return new Routes(page.route).run(attempt, (error) => hasFault(error, 'protocol'));
  }

  private remember(
    { address, slot, route, ik, buildNumber, buildLabel }: SlotPage,
    token: string,
  ): GmailSession {
    const session = { slot, ik, buildNumber, buildLabel, token };
    this.memory.note(address, { session, slot, pageRoute: route, absence: undefined, isSignedOut: false });
    return session;
  }
}
