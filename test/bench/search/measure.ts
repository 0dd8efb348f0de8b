import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startChain, type Chain } from '../../demo/chain.ts';
import type { Cleanup } from '../../demo/cleanup.ts';
import type { BrowserKind } from '../../demo/find-browser.ts';
import { until } from '../../demo/wait.ts';
import { Webmail, type Mailbox } from '../../webmail/index.ts';
import {
  diskMegabytes,
  heapMegabytes,
  inspectBackground,
  measureEmptyExtension,
  processMegabytes,
} from './background.ts';
import { fileOf, mailboxOfSize, shuffled, type Corpus } from './mail.ts';
import { Notmuch } from './notmuch.ts';
import { queryRounds, type QueryPair } from './queries.ts';

const ROUNDS = { warmUp: 3, timed: 15, restarts: 1, sync: 40 };
const PROBE_GAP_MS = 200;
const SETTLE_MS = 10_000;
const THREADS = 118;
const THREAD_SETS = 5;

interface Setting {
  size: number;
  browser: BrowserKind;
  provider: 'gmail' | 'outlook';
}

export type Figures = Awaited<ReturnType<typeof measure>>;

const progress = (text: string) => console.error(`${new Date().toLocaleTimeString('sv')} ${text}`);

/** At the MCP client, with the answer parsed. */
async function timeCall(chain: Chain, tool: string, args: Record<string, unknown>) {
  const start = performance.now();
  const result = await chain.call(tool, args);
  const ms = performance.now() - start;
  const error = result.error ?? result.threads?.find((entry: any) => entry.error)?.error;
  if (error) throw new Error(`${tool} ${JSON.stringify(args)}: ${error.message}`);
  return { ms, result };
}
const timeSearch = (chain: Chain, { ours }: QueryPair) => timeCall(chain, 'search_emails', { query: ours });

/** Seconds from adding the account until it is current. Nothing else runs, as nothing does beside `notmuch new`. */
async function timeSync(chain: Chain, address: string) {
  const start = performance.now();
  await chain.command('addAccount', address, { mode: 'full' });
  for (let state = ''; state !== 'current';) {
    await sleep(PROBE_GAP_MS);
    const [trust] = (await timeCall(chain, 'list_folders', {})).result.sync_trust;
    state = trust.state;
    if (state !== 'syncing' && state !== 'current')
      throw new Error(`The sync stopped: ${JSON.stringify(trust)}`);
  }
  return (performance.now() - start) / 1000;
}

/** A sync with a search and a look at memory five times a second. */
async function watchSync(chain: Chain, { size, browser }: Setting, address: string, probes: QueryPair[]) {
  const searches: number[] = [];
  const peak = { heap: 0, process: 0 };
  const watch = async (sampleHeap?: () => Promise<number>) => {
    const start = performance.now();
    await chain.command('addAccount', address, { mode: 'full' });
    for (let stored = 0, grewAt = start; ; await sleep(PROBE_GAP_MS)) {
      const { ms, result } = await timeSearch(chain, probes[searches.length % probes.length]!);
      const [trust] = result.sync_trust;
      if (trust.state === 'current') return;
      searches.push(ms);
      if (sampleHeap) peak.heap = Math.max(peak.heap, await sampleHeap());
      if (searches.length % 20 !== 0) continue;
      if (sampleHeap) peak.process = Math.max(peak.process, await processMegabytes(chain.browser));
      const { messages, bodiesPending } = (await chain.command('status')).accounts[0]!;
      if (messages * 2 - bodiesPending !== stored)
        [stored, grewAt] = [messages * 2 - bodiesPending, performance.now()];
      if (performance.now() - grewAt > 120_000) throw new Error(`The sync stalled: ${JSON.stringify(trust)}`);
    }
  };
  await (browser === 'firefox'
    ? watch()
    : inspectBackground(chain.browser, (session) => watch(() => heapMegabytes(session))));
  const { total } = (await timeCall(chain, 'search_emails', { query: 'in:anywhere', limit: 0 })).result;
  if (total !== size) throw new Error(`The cache holds ${total} of ${size} messages.`);
  return { searches, peak };
}

/** The two programs take turns, so that both meet the same noise. */
async function measureSearches(chain: Chain, notmuch: Notmuch, queries: QueryPair[]) {
  const timings = [];
  for (const query of queries) {
    const theirs = () => notmuch.time('search', '--format=json', '--limit=25', query.theirs);
    const [first, theirFirst] = [await timeSearch(chain, query), await theirs()];
    const [again, theirAgain] = [await timeSearch(chain, query), await theirs()];
    timings.push({
      ...query,
      total: first.result.total as number,
      first: first.ms,
      again: again.ms,
      theirFirst,
      theirAgain,
    });
  }
  return timings;
}

async function measureThreads(chain: Chain, notmuch: Notmuch, mailbox: Mailbox) {
  const threads = new Map(mailbox.messages.map(({ thread, messageId }) => [thread, messageId!]));
  const ids = shuffled([...threads.values()], String).filter((id) => /^<[\w.@$-]+>$/.test(id));
  const sets = [];
  for (let set = 0; set < THREAD_SETS && ids.length >= THREADS; set++) {
    const times = { ours: 0, theirs: 0 };
    for (const chosen = ids.splice(0, THREADS); chosen.length > 0;) {
      const batch = chosen.splice(0, 10);
      times.ours += (await timeCall(chain, 'read_thread', { message_ids: batch, max_messages: 100 })).ms;
      times.theirs += await notmuch.time(
        'show',
        '--format=json',
        batch.map((id) => `id:${id.slice(1, -1)}`).join(' OR '),
      );
    }
    sets.push(times);
  }
  return sets;
}

/** From the event that wakes the background to the answer. */
async function measureRestarts(chain: Chain, queries: QueryPair[]) {
  const restarts = [];
  for (const query of queries) {
    await chain.stopBackground();
    await sleep(1000);
    const start = performance.now();
    await Promise.all([chain.command('activity', 1), timeSearch(chain, query)]);
    restarts.push(performance.now() - start);
  }
  return restarts;
}

/** A fresh browser that has found the account and not added it. */
async function chainFor(mailbox: Mailbox, { browser, provider }: Setting, cleanup: Cleanup) {
  const webmail = new Webmail({ record: 0 });
  // Only the gap and the budget are lifted: polls and sweeps come as rarely as they do by default.
  const pace = { pollSeconds: 60, sweepMinutes: 1440 };
  const chain = await cleanup.open(() => startChain({ webmail, browser, pace }));
  (provider === 'gmail' ? webmail.addGmail(mailbox) : webmail.addOutlook(mailbox)).prerender();
  await chain.signIn();
  await until('the account to be found', async () => {
    await chain.command('discover');
    return (await chain.command('status')).found.length > 0;
  });
  return chain;
}

export async function measure(corpus: Corpus, setting: Setting, cleanup: Cleanup) {
  const { size, browser } = setting;
  const dir = await mkdtemp(join(tmpdir(), 'mailsill-bench-'));
  await cleanup.open(() => ({ close: () => rm(dir, { recursive: true, force: true }) }));
  const rounds = queryRounds(
    corpus,
    Object.values(ROUNDS).reduce((a, b) => a + b),
  );
  const take = (count: number) => rounds.splice(0, count).flat();

  progress(`Making ${size} messages`);
  const notmuch = new Notmuch(dir);
  const mailbox = mailboxOfSize(corpus, size);
  for (const message of mailbox.everything.all) notmuch.add(fileOf(message));
  progress('notmuch new');
  const theirSeconds = (await notmuch.time('new', '--quiet')) / 1000;
  const theirCount = await notmuch.count('*');
  if (theirCount !== size) throw new Error(`notmuch holds ${theirCount} of ${size} messages.`);

  progress(`Timing a sync in ${browser}`);
  const first = await chainFor(mailbox, setting, cleanup);
  const seconds = await timeSync(first, mailbox.address);
  await first.close();

  const chain = await chainFor(mailbox, setting, cleanup);
  const [warmUp, timed, afterRestart] = [take(ROUNDS.warmUp), take(ROUNDS.timed), take(ROUNDS.restarts)];
  progress('Searching during a second one');
  const sync = { seconds, ...(await watchSync(chain, setting, mailbox.address, take(ROUNDS.sync))) };
  await sleep(SETTLE_MS);
  progress('Searching and reading');
  await measureSearches(chain, notmuch, warmUp);
  const searches = await measureSearches(chain, notmuch, timed);
  const threads = await measureThreads(chain, notmuch, mailbox);
  const idle =
    browser === 'firefox'
      ? null
      : await inspectBackground(chain.browser, async (session) => {
          await session.send('HeapProfiler.collectGarbage');
          return { heap: await heapMegabytes(session), process: await processMegabytes(chain.browser) };
        });
  progress('Restarting the background');
  const restarts = await measureRestarts(chain, afterRestart);
  const empty =
    idle && (await measureEmptyExtension(chain.browser, join(dir, 'empty'), chain.stopBackground));
  const disk = {
    ours: await diskMegabytes(chain.profileDir, /IndexedDB|moz-extension.*idb/),
    theirIndex: await diskMegabytes(notmuch.mailDir, /^\.notmuch/),
    mail: await diskMegabytes(notmuch.mailDir, /^\d/),
  };
  return {
    ...setting,
    version: await chain.browser.version(),
    sync,
    theirSeconds,
    searches,
    threads,
    idle,
    restarts,
    empty,
    disk,
  };
}
