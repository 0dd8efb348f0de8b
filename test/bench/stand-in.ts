// What the stand-in webmail costs: its set-up, its memory, and the processor time in which it serves a message.
// Usage: npx tsx --expose-gc --max-old-space-size=6144 test/bench/stand-in.ts [messages] [messages to serve]
import { Webmail } from '../webmail/index.ts';
import { gmailClient, outlookClient, shape } from '../webmail/test-client.ts';
import { loadCorpus, mailboxOfSize } from './search/mail.ts';

const size = Number(process.argv[2] ?? 100_000);
const wanted = Math.min(size, Number(process.argv[3] ?? 50_000));

/** Processor time, which other work on the machine disturbs less than the clock. */
const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, micros) => sum + micros / 1000, 0);

const corpus = await loadCorpus();
const start = cpuMs();
const mailbox = mailboxOfSize(corpus, size);
const webmail = new Webmail({ record: 0 });
const accounts = { gmail: webmail.addGmail(mailbox), outlook: webmail.addOutlook(mailbox) };
for (const account of Object.values(accounts)) account.prerender();
const seconds = (cpuMs() - start) / 1000;
globalThis.gc?.();
const heap = process.memoryUsage().heapUsed / 1e6;
console.log(`Set-up of ${size} messages: ${seconds.toFixed(1)} s, ${heap.toFixed(0)} MB of heap`);

const served = { ms: 0, bytes: 0 };
const handle = webmail.handle.bind(webmail);
webmail.handle = async (request) => {
  const before = cpuMs();
  const response = await handle(request);
  served.ms += cpuMs() - before;
  served.bytes += response.body.length;
  return response;
};

/** `work` gives the number of messages that it got. Only the stand-in's side of its requests counts. */
async function measure(name: string, work: () => Promise<number>) {
  Object.assign(served, { ms: 0, bytes: 0 });
  const count = await work();
  const [ms, kilobytes] = [served.ms / count, served.bytes / count / 1000];
  console.log(`${name}: ${ms.toFixed(3)} ms and ${kilobytes.toFixed(1)} kB a message, over ${count}`);
}

await measure('Gmail bv and fd', async () => {
  const gmail = gmailClient(webmail, accounts.gmail);
  const seen = new Set<string>();
  let count = 0;
  for (let before = 2e9, more = true; more && count < wanted;) {
    const reply = await gmail.list(`in:anywhere before:${before}`, 100);
    const threads = reply[2].map(([thread]) => thread);
    const fresh = threads.filter((thread) => !seen.has(thread[3]));
    for (const thread of fresh) {
      seen.add(thread[3]);
      count += thread[4].length;
    }
    if (fresh.length > 0) await gmail.fetch(...fresh.map((thread) => thread[3]));
    before = threads.at(-1)[2] / 1000;
    more = reply[3] === 1;
  }
  return count;
});
await measure('Outlook SyncFolderItems and GetItem', async () => {
  const outlook = outlookClient(webmail, accounts.outlook);
  const everything = shape([], { BaseShape: 'Default', BodyType: 'HTML' });
  let count = 0;
  for (let page; !page?.IncludesLastItemInRange && count < wanted;) {
    page = await outlook.sync('inbox', page?.SyncState, 50);
    const ids = page.Changes.Changes.map(({ Item }) => Item.ItemId.Id);
    count += (await outlook.items(ids, everything)).length;
  }
  return count;
});
