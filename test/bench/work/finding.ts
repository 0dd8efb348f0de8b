// How often, and how fast, a description finds its mail: by `about`, and by FTS5 with stemming and any word.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Cleanup } from '../../demo/cleanup.ts';
import { sharedData } from '../../shared-data.ts';
import { Mailbox } from '../../webmail/index.ts';
import { MailCopy, Wording } from '../../webmail/model/copies.ts';
import { mailOf } from '../../webmail/model/make-mail.ts';
import { timeCall } from '../search/calls.ts';
import { progress, whole } from '../search/format.ts';
import { buildFts5, startFts5 } from '../search/fts5.ts';
import { NEWEST, shuffled, wordsOf } from '../search/mail.ts';
import { checkWhole, openChain, timeSync } from '../search/sync.ts';

const GAP_MS = 600_000;

/** Of one search. `place` counts from 0, and is -1 if the mail is not on the first page. */
export interface Finding {
  ms: number;
  place: number;
}

async function linesOf(name: string): Promise<any[]> {
  const text = gunzipSync(await readFile(sharedData(`work/${name}.jsonl.gz`))).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A message's date tells its line. */
const dateOf = (line: number) => NEWEST - line * GAP_MS;

/** Bodies alone, each in a thread of its own. Beyond the last, copies follow in which some rare words are new. */
function mailboxOf(bodies: string[], size: number): Mailbox {
  const spread = new Map<string, number>();
  for (const body of bodies)
    for (const word of new Set(wordsOf(body))) spread.set(word, (spread.get(word) ?? 0) + 1);
  const wording = new Wording((word) => ((spread.get(word) ?? Infinity) <= 5 ? 1 / 4 : 0));
  const mails = bodies.map((text, line) => mailOf({ text, messageId: `${line}@example.org` }));
  const mailbox = new Mailbox();
  for (let n = size - 1; n >= 0; n--)
    mailbox.insert(new MailCopy(mails[n % mails.length]!, Math.floor(n / mails.length), dateOf(n), wording));
  return mailbox;
}

async function find(client: Client, args: Record<string, unknown>, line: number): Promise<Finding> {
  const { ms, result } = await timeCall(client, 'search_emails', args);
  return { ms, place: result.results.findIndex((row: any) => Date.parse(row.received_at) === dateOf(line)) };
}

/** By default, every description among the mail as it is. */
export async function measureFinding({ size, searches }: { size?: number; searches?: number } = {}) {
  const bodies = (await linesOf('described-mail')).map(({ body }) => body);
  const descriptions = shuffled(await linesOf('descriptions'), JSON.stringify).slice(0, searches);
  const mailbox = mailboxOf(bodies, size ?? bodies.length);
  const [cleanup, dir] = [new Cleanup(), await mkdtemp(join(tmpdir(), 'mailsill-bench-'))];
  try {
    await cleanup.open(() => ({ close: () => rm(dir, { recursive: true, force: true }) }));
    progress(`Indexing and syncing ${whole(mailbox.everything.size)} messages`);
    await buildFts5(join(dir, 'mail.db'), mailbox.everything.all, true);
    const bench = await openChain(
      { browser: 'chromium', provider: 'gmail', mailbox },
      join(dir, 'profile'),
      false,
      cleanup,
    );
    await timeSync(bench);
    await checkWhole(bench);
    const peer = await cleanup.open(() => startFts5(join(dir, 'mail.db')));
    progress(`Asking ${whole(descriptions.length)} descriptions`);
    const found: Record<'mailsill' | 'fts5', Finding[]> = { mailsill: [], fts5: [] };
    for (const { text, mail } of descriptions) {
      const match = `"${text.match(/[\p{L}\p{N}]+/gu).join('" OR "')}"`;
      found.mailsill.push(await find(bench.chain.client, { about: text }, mail));
      found.fts5.push(await find(peer, { match }, mail));
    }
    return { size: mailbox.everything.size, ...found };
  } finally {
    await cleanup.run();
  }
}

export const shareAmongFirst = (count: number, findings: Finding[]): number =>
  findings.filter(({ place }) => place >= 0 && place < count).length / findings.length;
