// Counts the Gmail provider's requests for the real corpus: npx tsx test/bench/gmail-requests.ts
import { deepStrictEqual } from 'node:assert';
import { readFile } from 'node:fs/promises';
import { corpusFiles } from '../corpus.ts';
import { GmailRig } from '../gmail/rig.ts';

const rig = new GmailRig();
for (const file of await corpusFiles()) await rig.mailbox.add(await readFile(file));
rig.account.prerender();
const total = rig.mailbox.messages.length;

async function measure(name: string, work: () => Promise<unknown>) {
  const first = rig.webmail.requests.length;
  const cpu = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const requests = rig.webmail.requests.slice(first);
  const kinds = [...new Set(requests.map(({ kind }) => kind))];
  return {
    name,
    requests: kinds
      .map((each) => `${requests.filter(({ kind }) => kind === each).length} ${each}`)
      .join(', '),
    'per 1,000 messages': Number(((requests.length * 1000) / total).toFixed(1)),
    MB: Number((requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6).toFixed(3)),
    'CPU ms, with the stand-in': Math.round((user + system) / 1000),
  };
}

async function fetchBodies() {
  const threads = [...new Map([...rig.messages.values()].map((row) => [row.remoteThreadId, row])).values()];
  const { found } = await rig.source.details(threads, true, rig.context);
  deepStrictEqual(found.length, total);
}

const rows = [
  await measure('headers', () => rig.run('backfill')),
  await measure('bodies', fetchBodies),
  await measure('quiet poll', () => rig.catchUp()),
  await measure('poll with new mail', () => {
    rig.mailbox.addParsed({ subject: 'New', date: Date.UTC(2040, 0) });
    return rig.catchUp();
  }),
  await measure('sweep', () => rig.run('sweep')),
];
deepStrictEqual(rig.held(), rig.wanted());
console.log(
  `${total} messages in ${new Set(rig.mailbox.messages.map(({ thread }) => thread)).size - 1} threads`,
);
console.table(rows);
