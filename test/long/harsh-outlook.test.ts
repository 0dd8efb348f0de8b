import { expect, it } from 'vitest';
import { HOUR, MINUTE, NOW } from '../app/rig.ts';
import { addCorpus } from '../e2e/accounts.ts';
import { QuietRig } from '../outlook/app-rig.ts';
import { Mailbox } from '../webmail/index.ts';

const countsOf = ({ accounts }: any) =>
  accounts[0].folders
    .filter(({ total }: any) => total > 0)
    .map(({ path, total, unread }: any) => [path, total, unread]);

it('4,150 real messages sync from the harsh Outlook at the default pace, with no lock-out', async () => {
  const mailbox = new Mailbox();
  await addCorpus(mailbox);
  const rig = await QuietRig.added(mailbox, { harsh: true });
  await rig.untilCurrent();
  const megabytes = rig.requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  console.log({ minutes: (rig.clock.now() - NOW) / MINUTE, requests: rig.requests.length, megabytes });

  const listed = await rig.refresh();
  expect(countsOf(listed).sort()).toEqual([
    ['Inbox', 2500, 0],
    ['Lists/2002', 1400, 1400],
    ['Newsletters', 250, 0],
  ]);
  expect(listed.sync_trust).toMatchObject([{ state: 'current', bodies_pending: 0, complete_since: null }]);
  const totalOf = async (query: string) =>
    (await rig.call('search_emails', { query, group: 'message', limit: 0 })).total;
  const count = (test: (message: (typeof mailbox.messages)[number]) => unknown) =>
    mailbox.messages.filter(test).length;
  expect(await totalOf('in:anywhere')).toBe(4150);
  expect(await totalOf('from:kre@munnari.oz.au')).toBe(
    count(({ from }) => /^kre@munnari.oz.au$/i.test(from?.address ?? '')),
  );
  expect(await totalOf('filename:smime.p7m')).toBe(0);

  // A search owns up to the bodies that were clipped, and a read brings the rest.
  expect(JSON.stringify((await rig.call('search_emails', { query: 'xyzzyplugh' })).warnings)).toContain(
    'only in part',
  );
  const long = mailbox.messages.find(({ text, html }) => !html && text!.length > 10_000)!;
  const { message } = await rig.call('read_message', { message_id: long.messageId, include_quoted: true });
  expect(message.body_omissions).not.toContain('source_truncated');
  expect(message.body_total_chars).toBeGreaterThan(5000);
  expect(rig.account.rateLimit.lockOuts).toBe(0);
});

it('a quiet day with 2,000 folders costs under 100 MB, though the background starts anew every five minutes', async () => {
  const mailbox = new Mailbox();
  for (let index = 0; index < 4000; index++) {
    const labels = [index % 8 === 0 ? 'Inbox' : `Clients/Client ${index % 2000}`];
    mailbox.addParsed({ subject: `Mail ${index}`, date: NOW - index * HOUR }, { labels });
    mailbox.createFolder(`Clients/Client ${index % 2000}`);
  }
  const rig = await QuietRig.added(mailbox);
  await rig.until(() => rig.listed && rig.status.bodiesPending === 0);
  const before = rig.requests.length;
  // A little over a day, so that the daily sweep is counted.
  for (let passed = 0; passed < 24 * 60; passed += 5) {
    await rig.start();
    if (passed % (12 * 60) === 0) {
      rig.account.renewToken();
      rig.loadPage();
    }
    await rig.pass(5 * MINUTE);
  }
  await rig.pass(30 * MINUTE);
  const requests = rig.requests.slice(before);
  const megabytes = requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  console.log({ requests: requests.length, megabytes });
  expect(megabytes).toBeLessThan(100);

  // A change that no glance can see is never passed off as current, and a refresh finds it.
  await rig.until(() => rig.status.state === 'syncing');
  mailbox.move(
    mailbox.messages.find(({ subject }) => subject === 'Mail 1')!,
    'Clients/Client 2',
  );
  await rig.pass(3 * MINUTE);
  expect(rig.status.state).toBe('syncing');
  await rig.refresh();
  const totalIn = async (folder: string) =>
    (await rig.call('search_emails', { query: `in:"${folder}"`, limit: 0 })).total;
  expect([await totalIn('Clients/Client 2'), rig.status.state]).toEqual([3, 'current']);
});
