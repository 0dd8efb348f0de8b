import { messageOf } from '../../shared/errors.ts';
import { accountTag } from '../../shared/ids.ts';
import { AccountCache } from '../store/account-cache.ts';
import type { Profile } from '../store/profile.ts';
import { isDiskFull, type AccountEntry } from '../store/schema.ts';
import type { AccountPolicy } from '../store/settings.ts';
import { Account } from '../sync/account.ts';
import { Webmails, type Surroundings } from './webmails.ts';

/** An account whose cache would not open. */
export interface Unopened {
  entry: AccountEntry;
  reason: string;
  /** An upgrade found no room. It has changed nothing, and is tried again. */
  isDiskFull: boolean;
}

/** The accounts that the person has added. */
export class Accounts {
  /** In the order of their addresses, which is the order in which calls lock them. */
  all: Account[] = [];
  readonly unopened = new Map<string, Unopened>();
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
      const full = isDiskFull(error);
      const reason = full ? 'The browser has no room left to upgrade it.' : messageOf(error);
      this.unopened.set(entry.address, { entry, reason, isDiskFull: full });
    }
  }

  private async open(entry: AccountEntry, policy?: AccountPolicy): Promise<Account> {
    const { provider, channel } = this.webmails.get(entry.provider);
    const cache = await AccountCache.open(entry, channel.clock.now(), policy);
    const account = new Account(cache, provider.open(entry.address), channel);
    this.all = [...this.all, account].sort((a, b) => (a.cache.address < b.cache.address ? -1 : 1));
    // What a stop broke off is finished even while Mailsill is paused. Sync meets a failure again, and reports it.
    account.purge().catch(() => undefined);
    return account;
  }
}
