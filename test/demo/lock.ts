import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';

/** Runs `work` while no other process does so for this path. A dead process's lock lapses by itself. */
export async function exclusively<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  await mkdir(dirname(path), { recursive: true });
  const release = await lock(path, {
    realpath: false,
    stale: 30_000,
    retries: { retries: 3000, factor: 1, minTimeout: 200 },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
