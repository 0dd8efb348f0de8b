const MINUTE = 60_000;
const LOCK_MS = 60 * MINUTE;
/** The known lock-outs came at about 500 a minute. Where they begin is unknown, so this is well below. */
const UNITS_A_MINUTE = 150;

/** The harsh setting's rate limit for one account. */
export class Meter {
  lockOuts = 0;
  /** The most units that any minute has had. */
  peak = 0;
  #recent: { time: number; units: number }[] = [];
  #lockedUntil = -Infinity;

  admits(time: number, units: number): boolean {
    if (time < this.#lockedUntil) return false;
    this.#recent = [...this.#recent.filter((each) => each.time > time - MINUTE), { time, units }];
    const sum = this.#recent.reduce((total, each) => total + each.units, 0);
    this.peak = Math.max(this.peak, sum);
    if (sum <= UNITS_A_MINUTE) return true;
    this.lockOuts++;
    this.#lockedUntil = time + LOCK_MS;
    return false;
  }
}
