export interface Clock {
  /** The computer's time, which can be wrong and can be corrected in either direction. */
  now(): number;
  /** For waits: a count of milliseconds that holds for this run alone. It goes on while the computer sleeps, and never back. */
  elapsed: () => number;
  /** Resolves after the time, or as soon as the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/** Neither will do alone: `now` can be set back, and on some systems `monotonic` stands still during sleep. */
export function elapsedBy(now: () => number, monotonic: () => number): () => number {
  let [total, lastNow, lastTicks] = [now(), now(), monotonic()];
  return () => {
    const [time, ticks] = [now(), monotonic()];
    // `now` is the coarser of the two, so a small lead means nothing.
    total += time - lastNow > ticks - lastTicks + SECOND ? time - lastNow : ticks - lastTicks;
    [lastNow, lastTicks] = [time, ticks];
    return total;
  };
}

/** The computer's time at which `elapsed` will have this value. */
export const timeAt = (clock: Clock, elapsed: number): number =>
  Math.round(elapsed - clock.elapsed() + clock.now());

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: elapsedBy(
    () => Date.now(),
    () => performance.now(),
  ),
  sleep: (ms, signal) =>
    new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const finish = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', finish);
        resolve();
      };
      const timer = setTimeout(finish, ms);
      signal?.addEventListener('abort', finish);
    }),
};
