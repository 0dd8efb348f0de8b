import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { startChain, type Chain } from '../demo/chain.ts';
import type { BrowserKind } from '../demo/find-browser.ts';
import { until } from '../demo/wait.ts';
import type { RequestRecord, Webmail } from '../webmail/index.ts';
import { ACCOUNTS } from './accounts.ts';

/**
 * Interrupts the first sync of both accounts `turns` times. The turns in `killAt` kill the browser, and the others
 * stop the background. No interruption may cost more than two batches of bodies.
 */
export async function syncWithInterruptions(
  {
    browser,
    webmail,
    turns,
    killAt,
  }: { browser: BrowserKind; webmail: Webmail; turns: number; killAt: number[] },
  expectWhole: (chain: Chain, account: string) => Promise<void>,
) {
  const forMail = ({ kind, own }: RequestRecord) => !own && ['bv', 'fd', 'GetItem'].includes(kind);
  // A few requests are let through between interruptions, so that all of them fall inside the sync.
  let allowance = 3;
  webmail.onRequest = async (request) => {
    if (!forMail(request)) return;
    while (allowance <= 0) await sleep(5);
    allowance--;
  };
  const chain = await startChain({ webmail, browser, pace: { sweepMinutes: 1440, pollSeconds: 60 } });
  try {
    for (let turn = 0; turn < turns; turn++) {
      await until('the sync to go on', async () => allowance <= 0);
      // Sometimes a reply is being stored, sometimes the next request is on its way.
      await sleep((turn * 13) % 70);
      if (killAt.includes(turn)) {
        await chain.killBrowser();
        await chain.restartBrowser();
      } else await chain.stopBackground();
      const { accounts } = await chain.command('status');
      expect(accounts.map(({ state }) => state)).not.toEqual(['current', 'current']);
      allowance = 12;
    }
    allowance = Infinity;
    await chain.untilCurrent();
    for (const account of Object.values(ACCOUNTS)) {
      const batches = webmail.requests.filter(
        (request) => request.account === account && request.askedForBody,
      );
      const asked = batches.flatMap(({ ids }) => ids);
      // Outlook's batch is two requests, and Gmail's is four.
      const batchSize =
        Math.max(...batches.map(({ ids }) => ids.length)) * (account === ACCOUNTS.outlook ? 2 : 4);
      // One batch is stored while the next is asked for, so a stop can lose both.
      expect(asked.length - new Set(asked).size).toBeLessThanOrEqual(turns * 2 * batchSize);
      await expectWhole(chain, account);
    }
  } finally {
    allowance = Infinity;
    await chain.close();
  }
}
