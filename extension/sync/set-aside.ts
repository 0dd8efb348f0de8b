import { HOUR, MINUTE, type Clock } from './clock.ts';

/** The messages that were asked for in vain. Each is tried again less and less often. */
export class SetAside {
  private readonly entries = new Map<number, { until: number; failures: number }>();

  /** `waits` says whether a message still lacks what was asked for. */
  constructor(
    private readonly clock: Clock,
    private readonly waits: (key: number) => boolean,
  ) {}

  get size(): number {
    for (const key of this.entries.keys()) if (!this.waits(key)) this.entries.delete(key);
    return this.entries.size;
  }

  /** Whether any of so many waiting messages may be asked for now. */
  leavesWork(waiting: number): boolean {
    return waiting > this.size || [...this.entries.keys()].some((key) => !this.holds(key));
  }

  holds(key: number): boolean {
    return (this.entries.get(key)?.until ?? 0) > this.clock.elapsed();
  }

  /** Those of the keys that no longer wait are passed over. */
  add(keys: number[]): void {
    for (const key of keys.filter(this.waits)) {
      const failures = (this.entries.get(key)?.failures ?? 0) + 1;
      const until = this.clock.elapsed() + Math.min((MINUTE / 16) * 4 ** failures, 24 * HOUR);
      this.entries.set(key, { until, failures });
    }
  }

  clear(): void {
    this.entries.clear();
  }
}
