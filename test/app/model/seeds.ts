import { it } from 'vitest';
import type { PROVIDERS } from '../rig.ts';
import { runModel } from './run.ts';

/** Declares a test for each of the first seeds. `MAILSILL_SEEDS` sets another count, and `MAILSILL_FIRST_SEED` another start. */
export function testSeeds(provider: (typeof PROVIDERS)[number], count: number) {
  const first = Number(process.env.MAILSILL_FIRST_SEED ?? 0);
  const seeds = Array.from(
    { length: Number(process.env.MAILSILL_SEEDS ?? count) },
    (_, index) => first + index,
  );
  it.each(seeds)(`the cache follows the mailbox and the policy: ${provider}, seed %i`, (seed) =>
    runModel(provider === 'outlook' && seed % 2 === 0 ? 'outlook-personal' : provider, seed),
  );
}
