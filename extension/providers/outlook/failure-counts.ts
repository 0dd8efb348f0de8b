/** The engine waits a little longer after each, so a fault that passes has had its time by then. */
const TRIES = 3;
const MAX_KEPT = 1000;

/**
 * Tells a fault that lasts from one that passes, by the failures in a row of one message, folder or feed.
 * One that lasts is worked round, so that it cannot hold up the rest of the mailbox.
 */
export class FailureCounts {
  private readonly counts = new Map<string, number>();

  /** Counts a failure, and is true once there have been too many. */
  lasts(key: string): boolean {
    if (this.counts.size >= MAX_KEPT && !this.counts.has(key)) this.counts.clear();
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count > TRIES;
  }

  clear(key: string): void {
    this.counts.delete(key);
  }
}
