// How long the stand-in webmail takes to serve a whole mailbox, so that it can be taken out of a sync's time.
// Usage: npx tsx test/bench/stand-in.ts [messages]
import { Mailbox, Webmail } from '../webmail/index.ts';
import { gmailClient, outlookClient, shape } from '../webmail/test-client.ts';

const count = Number(process.argv[2] ?? 100_000);
const mailbox = new Mailbox();
const webmail = new Webmail({ record: 0 });
const accounts = { gmail: webmail.addGmail(mailbox), outlook: webmail.addOutlook(mailbox) };
const gmail = gmailClient(webmail, accounts.gmail);
const outlook = outlookClient(webmail, accounts.outlook);

/** Processor time, which other work on the machine disturbs less than the clock. */
const cpuMs = () => Object.values(process.cpuUsage()).reduce((sum, micros) => sum + micros / 1000, 0);

let serving = 0;
const handle = webmail.handle.bind(webmail);
webmail.handle = (request) => {
  const start = cpuMs();
  return handle(request).finally(() => (serving += cpuMs() - start));
};

/** Where the work makes requests, only the stand-in's side of them counts. */
async function measure(name: string, work: () => unknown) {
  const start = cpuMs();
  serving = 0;
  await work();
  console.log(`${name.padEnd(44)}${((serving || cpuMs() - start) / count).toFixed(3)} ms a message`);
}

await measure('Add (half HTML, 1.5 kB, threads of two)', () => {
  const people = [{ name: 'Sender', address: 'sender@example.org' }];
  for (let n = 0; n < count; n++) {
    const text = `Line of message ${n}, with a few more words.\n`.repeat(35);
    const body = n % 2 ? { text, inReplyTo: `${n - 1}@x` } : { html: text.replace(/.+/g, '<p>$&</p>') };
    mailbox.addParsed({
      from: people,
      to: people,
      subject: `${n}`,
      date: 1.6e12 + n * 60_000,
      messageId: `${n}@x`,
      ...body,
    });
  }
});
await measure('Pre-render for both', () => Object.values(accounts).forEach((account) => account.prerender()));
await measure('Gmail bv and fd', async () => {
  for (let before = 2e9, more = true; more;) {
    const reply = await gmail.list(`in:anywhere before:${before}`, 100);
    await gmail.fetch(...reply[2].map(([thread]) => thread[3]));
    before = reply[2].at(-1)[0][4][0][6] / 1000;
    more = reply[3] === 1;
  }
});
await measure('Outlook sync and GetItem', async () => {
  const everything = shape([], { BaseShape: 'AllProperties', BodyType: 'HTML' });
  for (let page; !page?.IncludesLastItemInRange;) {
    page = await outlook.sync('inbox', page?.SyncState, 50);
    await outlook.items(
      page.Changes.Changes.map(({ Item }) => Item.ItemId.Id),
      everything,
    );
  }
});
