import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and returns it. `what` finishes the sentence "Timed out waiting for". */
export async function until<Value>(
  what: string | (() => string),
  probe: () => Value | Promise<Value>,
  timeoutMs = 60_000,
): Promise<NonNullable<Exclude<Value, false>>> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 25; ; pause = Math.min(pause * 1.5, 250)) {
    const value = await probe();
    if (value) return value as NonNullable<Exclude<Value, false>>;
    if (Date.now() > deadline)
      throw new Error(`Timed out waiting for ${typeof what === 'string' ? what : what()}.`);
    await sleep(pause);
  }
}
