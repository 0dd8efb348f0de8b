import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { startChain } from '../demo/chain.ts';
import { Cleanup } from '../demo/cleanup.ts';
import { until } from '../demo/wait.ts';
import { bothProviders, BROWSERS } from '../e2e/accounts.ts';
import { found, SEARCH, startQuietChain } from '../e2e/quiet-chain.ts';
import { restartUndriven, startRelay } from './undriven.ts';

test.concurrent.for(BROWSERS)(
  'a call is answered after 90 s idle, in %s',
  async (kind, { expect, onTestFinished }) => {
    const chain = await startQuietChain(kind);
    onTestFinished(() => chain.close());
    await sleep(90_000);
    expect(await chain.call(...SEARCH)).toMatchObject(found(kind));
  },
);

const untilStopped = (runs: () => Promise<boolean>) =>
  until('the browser to stop the background', async () => !(await runs()), 240_000);

test.concurrent(
  'with no driver and no relay, Chromium stops the background, and a later relay is answered',
  async ({ expect, onTestFinished }) => {
    const cleanup = new Cleanup();
    onTestFinished(() => cleanup.run());
    const { webmail, mailboxes } = await bothProviders((mailbox) => {
      mailbox.addParsed({ subject: 'Ripe', text: 'The quinces are ripe.' });
    });
    // The demo's pace polls every 2 s, and the Outlook tab makes a request as often.
    const chain = await startChain({ webmail }, cleanup);
    await chain.untilCurrent();
    const runs = await restartUndriven(chain, webmail, cleanup, webmail.signInUrls());
    await untilStopped(runs);

    const requests = () => webmail.requests.filter(({ own }) => !own).length;
    const before = requests();
    for (const mailbox of Object.values(mailboxes))
      mailbox.addParsed({ subject: 'More', text: 'More quinces.' });
    await until('the alarm', runs);
    await untilStopped(runs);
    expect(requests()).toBe(before);

    const relay = await startRelay(chain.relayPath, chain, cleanup);
    const { total, sync_trust } = await relay.call('search_emails_metadata');
    expect(total).toBe(4);
    for (const { state } of sync_trust) expect(['current', 'syncing']).toContain(state);
  },
);

test.concurrent(
  'with no relay, Firefox stops the background, and a later relay is answered',
  async ({ expect, onTestFinished }) => {
    const cleanup = new Cleanup();
    onTestFinished(() => cleanup.run());
    const chain = await cleanup.open(() => startQuietChain('firefox'));
    expect(await chain.backgroundRuns()).toBe(true);
    await chain.client.close();
    await untilStopped(chain.backgroundRuns);
    const relay = await startRelay(chain.relayPath, chain, cleanup);
    expect(await relay.call(...SEARCH)).toMatchObject(found('firefox'));
  },
);
