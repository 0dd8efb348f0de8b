import { describe, it } from 'vitest';
import { runModel } from './model.ts';

const SEEDS = Array.from({ length: Number(process.env.MAILSILL_SEEDS ?? 25) }, (_, seed) => seed);

describe('after random changes, faults and stops, the cache equals the mailbox', () => {
  it.each(SEEDS)('gmail, seed %i', (seed) => runModel('gmail', seed));
  it.each(SEEDS)('outlook, seed %i', (seed) => runModel(seed % 2 ? 'outlook' : 'outlook-personal', seed));
});
