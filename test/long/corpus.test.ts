import { expect, it } from 'vitest';
import type { Chain } from '../demo/chain.ts';
import { addCorpus, bothProviders, BROWSERS } from '../e2e/accounts.ts';
import { syncWithInterruptions } from '../e2e/interruptions.ts';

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

it.each(BROWSERS)(
  '4,150 real messages sync through both providers in %s, with 20 stops and 3 kills',
  async (browser) => {
    const { webmail } = await bothProviders(addCorpus);
    await syncWithInterruptions({ browser, webmail, turns: 23, killAt: [4, 12, 20] }, expectWholeCorpus);
  },
);
