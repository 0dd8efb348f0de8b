import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Chain } from '../../demo/chain.ts';
import { median } from './format.ts';
import type { Notmuch } from './notmuch.ts';
import { unstemmed, type BenchQuery } from './queries.ts';

const EMPTY_CALLS = 50;
const KINDS = 10;

export interface SearchOutcome {
  ms: number;
  total: number;
  threads: number;
}

export interface SearchTiming {
  query: BenchQuery;
  mailsill: SearchOutcome;
  fts5?: SearchOutcome;
  notmuch?: SearchOutcome;
}

/** At the MCP client, with the answer parsed. */
export async function timeCall(client: Client, name: string, args: Record<string, unknown>) {
  const start = performance.now();
  const { content, isError } = (await client.callTool({ name, arguments: args })) as any;
  const result = isError ? undefined : JSON.parse(content[0].text);
  const ms = performance.now() - start;
  const error = isError ? content[0].text : result.threads?.find((entry: any) => entry.error)?.error.message;
  if (error) throw new Error(`${name} ${JSON.stringify(args)}: ${error}`);
  return { ms, result };
}

/** It fails unless the page is full and has snippets, so that no program is timed on less than the work. */
async function timeSearch(client: Client, args: Record<string, unknown>): Promise<SearchOutcome> {
  const { ms, result } = await timeCall(client, 'search_emails', args);
  const { total, total_threads: threads, results } = result;
  if (
    results.length !== Math.min(25, threads) ||
    (threads > 0 && !results.some(({ snippet }: any) => snippet))
  )
    throw new Error(`${JSON.stringify(args)} gave ${results.length} of ${threads} threads, or no snippets.`);
  return { ms, total, threads };
}

/** For comparison only, so they are counted untimed, after all the searches and without stemming. */
async function notmuchTotals(notmuch: Notmuch, query: BenchQuery) {
  return {
    total: await notmuch.count(unstemmed(query)),
    threads: await notmuch.count(unstemmed(query), 'threads'),
  };
}

/** The programs take turns, so that all meet the same noise. */
export async function measureSearches(
  { chain, fts5, notmuch }: { chain: Chain; fts5?: Client; notmuch?: Notmuch },
  queries: BenchQuery[],
): Promise<SearchTiming[]> {
  const timings: SearchTiming[] = [];
  const notmuchMs: number[] = [];
  for (const [n, query] of queries.entries()) {
    const askFts5 = async () => fts5 && timeSearch(fts5, query.fts5);
    // Whichever comes first after notmuch finds the processor's caches cold, so that place changes with each round.
    const before = Math.floor(n / KINDS) % 2 === 1 ? await askFts5() : undefined;
    const mailsill = await timeSearch(chain.client, { query: query.mailsill });
    timings.push({ query, mailsill, fts5: before ?? (await askFts5()) });
    if (notmuch) notmuchMs.push(await notmuch.time('search', '--format=json', '--limit=25', query.notmuch));
  }
  if (!notmuch) return timings;
  for (const [n, timing] of timings.entries())
    timing.notmuch = { ms: notmuchMs[n]!, ...(await notmuchTotals(notmuch, timing.query)) };
  return timings;
}

/** The median of calls that do next to nothing: a ping ends at the relay, and `list_folders` reaches the background. */
export async function measureFloor({ client }: Chain) {
  const [pings, calls] = [[], []] as number[][];
  while (pings.length < EMPTY_CALLS) {
    const start = performance.now();
    await client.ping();
    pings.push(performance.now() - start);
    calls.push((await timeCall(client, 'list_folders', {})).ms);
  }
  return { ping: median(pings), call: median(calls) };
}

export async function stopBackground(chain: Chain): Promise<void> {
  await chain.stopBackground();
  await sleep(1000);
}

/** Any of the pages' commands starts a stopped background. */
export const wakeBackground = (chain: Chain) => chain.command('activity', 1);

/** From the event that wakes a stopped background to the answer. */
export async function timeFirstAnswer(chain: Chain, query: BenchQuery): Promise<number> {
  const start = performance.now();
  const search = timeSearch(chain.client, { query: query.mailsill }).then(() => performance.now() - start);
  return (await Promise.all([wakeBackground(chain), search]))[1];
}
