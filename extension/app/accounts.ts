import { messageOf } from '../../shared/errors.ts';
import { accountTag } from '../../shared/ids.ts';
import { AccountCache } from '../store/account-cache.ts';
import type { Profile } from '../store/profile.ts';
import type { AccountEntry } from '../store/schema.ts';
import type { AccountPolicy } from '../store/settings.ts';
import { Account } from '../sync/account.ts';
import { SECOND } from '../sync/clock.ts';
import { Webmails, type Surroundings } from './webmails.ts';

/** With more bodies than this to come, what is loaded now would soon be out of date. */
const BUSY_PENDING = 100;

/** The accounts that the person has added. */
export class Accounts {
  /** In the order of their addresses, which is the order in which calls lock them. */
  all: Account[] = [];
  /** Accounts whose cache would not open, with the reason. */
  readonly unopened = new Map<string, { entry: AccountEntry; reason: string }>();
  private readonly preloaded = new WeakSet<AccountCache>();
  readonly webmails: Webmails;

  constructor(
    private readonly profile: Profile,
    private readonly surroundings: Surroundings,
  ) {
    this.webmails = new Webmails(profile, surroundings);
  }

  async load(): Promise<void> {
    const entries = await this.profile.accounts();
    await Promise.all(entries.map((entry) => this.tryToOpen(entry)));
  }

  async reopen(address: string): Promise<void> {
    const entry = this.unopened.get(address)?.entry;
    if (entry) await this.tryToOpen(entry);
  }

  /** Once an agent has shown up, and again after each sync that ends, the newest mail is brought into memory. */
  preloadSoon(): void {
    for (const { cache } of this.all) {
      if (!cache.state.sync.listed || cache.tally.pending > BUSY_PENDING) {
        this.preloaded.delete(cache);
        cache.unload();
      } else if (!this.preloaded.has(cache)) {
        this.preloaded.add(cache);
        // It only saves time: a read that fails here is reported when a call makes it.
        void this.surroundings.clock
          .sleep(SECOND)
          .then(() => cache.preload(1 / this.all.length))
          .catch(() => undefined);
      }
    }
  }

  find(address: string): Account | undefined {
    return this.all.find((account) => account.cache.address === address);
  }

  get(address: string): Account {
    const account = this.find(address);
    if (account) return account;
    throw new Error(
      this.unopened.has(address)
        ? `The cache of ${address} cannot be opened.`
        : `${address} has not been added.`,
    );
  }

  async add(entry: AccountEntry, policy: AccountPolicy): Promise<void> {
    if (this.all.some(({ cache }) => cache.tag === accountTag(entry.address))) {
      throw new Error(`${entry.address} has been added already.`);
    }
    // The policy is stored before the entry, so that no start finds the account without it.
    await this.profile.removeAccount(entry);
    const account = await this.open(entry, policy);
    await this.profile.addAccount(entry).catch((error: unknown) => {
      this.all = this.all.filter((other) => other !== account);
      throw error;
    });
    this.unopened.delete(entry.address);
  }

  async remove(address: string): Promise<void> {
    const account = this.find(address);
    const entry = this.unopened.get(address)?.entry ?? {
      address,
      provider: this.get(address).cache.provider,
    };
    this.all = this.all.filter((other) => other !== account);
    this.unopened.delete(address);
    account?.stop();
    await account?.cache.close();
    await this.profile.removeAccount(entry);
  }

  private async tryToOpen(entry: AccountEntry): Promise<void> {
    try {
      await this.open(entry);
      this.unopened.delete(entry.address);
    } catch (error) {
      this.unopened.set(entry.address, { entry, reason: messageOf(error) });
    }
  }

  private async open(entry: AccountEntry, policy?: AccountPolicy): Promise<Account> {
    const { provider, channel } = this.webmails.get(entry.provider);
    const cache = await AccountCache.open(entry, channel.clock.now(), policy);
    const account = new Account(cache, provider.open(entry.address), channel);
    this.all = [...this.all, account].sort((a, b) => (a.cache.address < b.cache.address ? -1 : 1));
    return account;
  }
}
