import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { until } from './wait.ts';

/** A dead process's lock lapses after this long. */
export const STALE_MS = 10_000;

/** Takes the lock of a path, and returns what releases it. `what` is named if the wait is in vain. */
export async function acquire(
  path: string,
  what: string,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<() => Promise<void>> {
  await mkdir(dirname(path), { recursive: true });
  // A process that was suspended can lose its lock, which is no reason to crash it.
  const options = { realpath: false, stale: STALE_MS, update: 1000, onCompromised: () => undefined };
  const release = await until(
    what,
    () => {
      signal?.throwIfAborted();
      return lock(path, options).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'ELOCKED') throw error;
        return null;
      });
    },
    timeoutMs,
  );
  return () => release().catch(() => undefined);
}

/** Runs `work` while no other process does so for this path. */
export async function exclusively<Value>(
  path: string,
  work: () => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  const release = await acquire(path, `another process to finish with ${path}`, 600_000, signal);
  try {
    return await work();
  } finally {
    await release();
  }
}
