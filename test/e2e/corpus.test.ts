import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { startChain, type Chain } from '../demo/chain.ts';
import { until } from '../demo/wait.ts';
import { ACCOUNTS, addCorpus, bothProviders, BROWSERS } from './accounts.ts';

const STOPS = 20;
const KILLS = 3;

async function expectWholeCorpus(chain: Chain, account: string) {
  const { accounts } = await chain.call('list_folders', { account });
  expect(
    accounts[0].folders
      .filter(({ total }: any) => total > 0)
      .map(({ path, total, unread }: any) => [path, total, unread]),
  ).toEqual(
    expect.arrayContaining([
      ['Inbox', 2500, 0],
      ['Lists/2002', 1400, 1400],
      ['Newsletters', 250, 0],
    ]),
  );
  const ids = new Set();
  for (let cursor; cursor !== null;) {
    const page = await chain.call('search_emails_metadata', {
      account,
      group: 'message',
      limit: 100,
      cursor,
    });
    expect(page.total).toBe(4150);
    for (const { id } of page.results) ids.add(id);
    cursor = page.next_cursor;
  }
  expect(ids.size).toBe(4150);

  // The word is in a body of the corpus, and in no header.
  expect((await chain.call('search_emails_metadata', { account, query: 'limestone' })).total).toBe(0);
  const { results, sync_trust } = await chain.call('search_emails', { account, query: 'limestone' });
  expect(sync_trust).toMatchObject([{ state: 'current', bodies_pending: 0, complete_since: null }]);
  expect(results[0].snippet).toMatch(/limestone/i);
  const [{ thread }] = (await chain.call('read_thread', { thread_id: results[0].thread_id })).threads;
  expect(thread.messages).toHaveLength(results[0].message_count);
  expect(thread.messages.map(({ body }: any) => body).join()).toMatch(/limestone/i);
}

describe.each(BROWSERS)('4,150 real messages in %s', (browser) => {
  it(`sync through both providers while the background is stopped ${STOPS} times and the browser killed ${KILLS} times`, async () => {
    const { webmail } = await bothProviders(addCorpus);
    const forMail = ({ kind, own }: (typeof webmail.requests)[number]) =>
      !own && ['bv', 'fd', 'GetItem'].includes(kind);
    // A few requests are let through between interruptions, so that all of them fall inside the sync.
    let allowance = 3;
    webmail.onRequest = async (request) => {
      if (!forMail(request)) return;
      while (allowance <= 0) await sleep(5);
      allowance--;
    };
    const chain = await startChain({ webmail, browser, pace: { sweepMinutes: 1440, pollSeconds: 60 } });
    try {
      for (let turn = 0; turn < STOPS + KILLS; turn++) {
        await until('the sync to go on', async () => allowance <= 0);
        // Sometimes a reply is being stored, sometimes the next request is on its way.
        await sleep((turn * 13) % 70);
        if (turn % 8 === 4) {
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
        // Outlook's batch is two requests.
        const batchSize =
          Math.max(...batches.map(({ ids }) => ids.length)) * (account === ACCOUNTS.outlook ? 2 : 1);
        expect(asked.length - new Set(asked).size).toBeLessThanOrEqual((STOPS + KILLS) * batchSize);
        await expectWholeCorpus(chain, account);
      }
    } finally {
      allowance = Infinity;
      await chain.close();
    }
  }, 400_000);
});
