import { isWithin } from '../../../../shared/time-span.ts';
import { hasFault, type ProviderError } from '../../errors.ts';
import { ServerFault } from './failures.ts';
import type { Memory } from './memory.ts';

/** Fewer in a row may be a passing fault, or one odd message. */
const FAILURES = 3;
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** Whether Gmail would not serve a request in any way, though the account is signed in and need not wait. */
export const isBroken = (error: unknown): error is ProviderError =>
  hasFault(error, 'protocol', 'no_tab') || error instanceof ServerFault;

/** Says when listing, or the reading of whole threads, has to be done without, and when to try it again. */
export class Outage {
  constructor(
    private readonly memory: Memory,
    private readonly address: string,
    private readonly kind: 'listing' | 'threads',
  ) {}

  get isOn(): boolean {
    return (this.memory.of(this.address)[this.kind]?.failures ?? 0) >= FAILURES;
  }

  /** A try in vain costs a load of Gmail's page, so the wait grows with the outage. */
  isDue(now: number): boolean {
    const { since = 0, triedAt = null } = this.memory.of(this.address)[this.kind] ?? {};
    if (triedAt === null) return true;
    return !isWithin(triedAt, Math.min(Math.max((triedAt - since) / 4, MINUTE), HOUR), now);
  }

  failed(now: number): void {
    const { failures = 0, since = now } = this.memory.of(this.address)[this.kind] ?? {};
    this.memory.note(this.address, { [this.kind]: { failures: failures + 1, since, triedAt: now } });
  }

  ended(): void {
    if (this.memory.of(this.address)[this.kind]) this.memory.note(this.address, { [this.kind]: undefined });
  }
}
