// Counts the Outlook provider's requests on the real corpus, against the in-process stand-in.
// Run: npx tsx test/bench/outlook-requests.ts
import { readFile } from 'node:fs/promises';
import { corpusFiles } from '../corpus.ts';
import { Rig } from '../outlook/rig.ts';
import { Mailbox } from '../webmail/index.ts';

const mailbox = new Mailbox();
for (const file of await corpusFiles()) await mailbox.add(await readFile(file));
const rig = new Rig(mailbox);
rig.account.prerender();
const thousands = mailbox.messages.length / 1000;

async function measure(work: () => Promise<unknown>) {
  const before = rig.webmail.requests.length;
  const cpu = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const requests = rig.webmail.requests.slice(before);
  const megabytes = requests.reduce((sum, request) => sum + request.bytes, 0) / 1e6;
  return {
    requests: requests.length,
    'requests per 1,000': Number((requests.length / thousands).toFixed(1)),
    'MB per 1,000': Number((megabytes / thousands).toFixed(2)),
    'CPU ms, stand-in included': Math.round((user + system) / 1000),
  };
}

async function fetchBodies() {
  const all = [...rig.messages.values()];
  const size = rig.source.detailBatch.messages;
  for (let at = 0; at < all.length; at += size)
    await rig.source.details(all.slice(at, at + size), true, rig.context);
}

console.table({
  headers: await measure(() => rig.run('backfill')),
  bodies: await measure(fetchBodies),
  'first polls': await measure(() => rig.run('poll', 'poll', 'poll')),
  'quiet poll': await measure(() => rig.run('poll')),
  sweep: await measure(() => rig.run('sweep')),
});
console.log(`${rig.messages.size} of ${mailbox.messages.length} messages cached.`);
