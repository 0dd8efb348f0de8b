// What an agent's everyday reading costs in characters, in the full and the compact view.
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { View } from '../../../shared/tools/index.ts';
import { startChain, type Chain } from '../../demo/chain.ts';
import { sharedData } from '../../shared-data.ts';
import { loadMailbox, Mailbox, Webmail } from '../../webmail/index.ts';
import { receiptsAndNewsletters } from './receipts.ts';

export type Sizes = Record<View, number> & { count: number };

const [LIST, SHOP] = ['me@example.com', 'shopper@example.com'];
const TRIAGE_FROM = '2026-12-23T00:00:00Z';

async function listMailbox(): Promise<Mailbox> {
  const dir = await mkdtemp(join(tmpdir(), 'mailsill-bench-'));
  const [path, mailbox] = [join(dir, 'list.mbox'), new Mailbox(LIST)];
  try {
    await pipeline(
      createReadStream(sharedData('work/list-mail.mbox.gz')),
      createGunzip(),
      createWriteStream(path),
    );
    await loadMailbox(path, mailbox);
    return mailbox;
  } finally {
    await rm(dir, { recursive: true });
  }
}

async function inBothViews(
  measure: (view: View) => Promise<{ size: number; count: number }>,
): Promise<Sizes> {
  const [full, compact] = [await measure('full'), await measure('compact')];
  return { full: full.size, compact: compact.size, count: compact.count };
}

async function allRows(chain: Chain, args: object): Promise<any[]> {
  const rows = [];
  for (let cursor; cursor !== null;) {
    const page = await chain.call('search_emails', { ...args, limit: 100, cursor });
    rows.push(...page.results);
    cursor = page.next_cursor;
  }
  return rows;
}

const sizeOf = (values: unknown[]) => ({ size: JSON.stringify(values).length, count: values.length });

async function measureThreads(chain: Chain): Promise<Sizes> {
  const read = async (message_id: string, view: View) =>
    (await chain.call('read_thread', { message_id, view, max_messages: 100 })).threads[0];
  const quoting: string[] = [];
  for (const { id } of await allRows(chain, { account: LIST })) {
    const { messages } = (await read(id, 'full')).thread;
    if (messages.some(({ body }: any) => /^>/m.test(body))) quoting.push(id);
  }
  return inBothViews(async (view) => sizeOf(await Promise.all(quoting.map((id) => read(id, view)))));
}

/** One search, and as few reads as its threads take. */
async function triage(chain: Chain, view: View) {
  const found = await chain.call('search_emails', { account: LIST, after: TRIAGE_FROM, view });
  const results = [found];
  for (let start = 0; start < found.results.length; start += 10) {
    const message_ids = found.results.slice(start, start + 10).map(({ id }: any) => id);
    results.push(
      await chain.call('read_thread', { message_ids, view, after: view === 'compact' ? TRIAGE_FROM : null }),
    );
  }
  const messages = results.flatMap(({ threads = [] }) =>
    threads.flatMap(({ thread }: any) => thread.messages),
  );
  return { size: sizeOf(results).size, count: messages.length, calls: results.length };
}

export async function measureSizes(provider: 'gmail' | 'outlook') {
  const [webmail, shop] = [new Webmail(), new Mailbox(SHOP)];
  for (const mail of receiptsAndNewsletters()) shop.addParsed({ ...mail, to: SHOP });
  for (const mailbox of [await listMailbox(), shop])
    webmail[provider === 'gmail' ? 'addGmail' : 'addOutlook'](mailbox);
  const chain = await startChain({ webmail, mode: 'full' });
  try {
    await chain.untilCurrent();
    const rowsOf = (group: string) =>
      inBothViews(async (view) => sizeOf(await allRows(chain, { account: LIST, group, view })));
    const receipts = await allRows(chain, { account: SHOP });
    const bodyOf = async (message_id: string, view: View) =>
      (await chain.call('read_message', { message_id, view })).message.body;
    return {
      threadRows: await rowsOf('thread'),
      messageRows: await rowsOf('message'),
      threads: await measureThreads(chain),
      receipts: await inBothViews(async (view) =>
        sizeOf(await Promise.all(receipts.map(({ id }) => bodyOf(id, view)))),
      ),
      triage: await inBothViews((view) => triage(chain, view)),
      triageCalls: (await triage(chain, 'compact')).calls,
    };
  } finally {
    await chain.close();
  }
}
