const WINDOW_MS = 60_000;
/** Nobody knows the real limit. This is less than a fifth of what Microsoft Graph allows. */
const REQUESTS = 180;
const LOCK_MS = 15 * 60_000;

/** The harsh setting's limit on one mailbox's requests. */
export class RateLimit {
  lockOuts = 0;
  #times: number[] = [];
  #lockedUntil = -Infinity;

  admits(time: number): boolean {
    if (time < this.#lockedUntil) return false;
    this.#times = [...this.#times.filter((earlier) => earlier > time - WINDOW_MS), time];
    if (this.#times.length <= REQUESTS) return true;
    this.lockOuts++;
    this.#lockedUntil = time + LOCK_MS;
    return false;
  }
}
