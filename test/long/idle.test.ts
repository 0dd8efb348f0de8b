import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { BROWSERS } from '../e2e/accounts.ts';
import { found, SEARCH, startQuietChain } from '../e2e/quiet-chain.ts';

test.concurrent.for(BROWSERS)(
  'a call is answered after 90 s idle, in %s',
  async (kind, { expect, onTestFinished }) => {
    const chain = await startQuietChain(kind);
    onTestFinished(() => chain.close());
    await sleep(90_000);
    expect(await chain.call(...SEARCH)).toMatchObject(found(kind));
  },
);
