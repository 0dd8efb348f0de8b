import pLimit, { type LimitFunction } from 'p-limit';
import type { ProviderKind } from '../../shared/account.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Status } from '../control/commands.ts';
import type { Accounts } from './accounts.ts';
import type { Webmail } from './webmails.ts';

/** Finds the accounts that are signed in. What it finds is kept in memory only. */
export class Discovery {
  private readonly results = new Map<ProviderKind, { found: Status['found']; error?: string }>();
  private readonly queues = new Map<ProviderKind, LimitFunction>();
  private underWay = 0;

  constructor(private readonly accounts: Accounts) {}

  get hasStarted(): boolean {
    return this.queues.size > 0;
  }

  get isRunning(): boolean {
    return this.underWay > 0;
  }

  get found(): Status['found'] {
    return [...this.results.values()].flatMap(({ found }) => found);
  }

  get errors(): string[] {
    return [...this.results.values()].flatMap(({ error }) => error ?? []);
  }

  async run(webmails = this.accounts.webmails.all): Promise<void> {
    this.underWay++;
    await Promise.all(
      webmails.map((webmail) => {
        const { kind } = webmail.provider;
        const queue = this.queues.get(kind) ?? pLimit(1);
        this.queues.set(kind, queue);
        return queue(() => this.search(webmail));
      }),
    );
    this.underWay--;
  }

  private async search({ provider, channel: { pacer, transport } }: Webmail): Promise<void> {
    const { kind } = provider;
    const { signal } = new AbortController();
    try {
      const held = this.accounts.all.find(
        ({ cache, connection }) => cache.provider === kind && connection.restrainer.hold,
      );
      if (held) throw new Error('Nothing is asked of it while it has told an account to wait.');
      const found = await provider.discover((request) =>
        pacer.run({ purpose: 'agent', signal, owner: this }, () => transport(request)),
      );
      this.results.set(kind, { found: found.map((account) => ({ ...account, provider: kind })) });
    } catch (error) {
      const found = this.results.get(kind)?.found ?? [];
      this.results.set(kind, { found, error: `${provider.name}: ${messageOf(error)}` });
    }
  }
}
