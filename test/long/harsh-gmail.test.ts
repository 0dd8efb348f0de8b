import { expect, it } from 'vitest';
import { mailboxOf } from '../app/rig.ts';
import { addCorpus } from '../e2e/accounts.ts';
import { costOfReplies, syncHarshly } from '../gmail/harsh.ts';
import { Mailbox } from '../webmail/index.ts';

it('4,150 real messages sync from a harsh Gmail at the default pace, with no lock-out', async () => {
  const mailbox = new Mailbox();
  await addCorpus(mailbox);
  const { rig, counts, minutes, peak } = await syncHarshly(mailbox);
  expect(counts).toEqual(
    expect.arrayContaining([
      ['Inbox', 2500, 0],
      ['Lists/2002', 1400, 1400],
      ['Newsletters', 250, 0],
    ]),
  );
  expect((await rig.call('search_emails', { query: 'limestone' })).total).toBeGreaterThan(0);
  const megabytes = rig.requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  console.log({ minutes, peak, requests: rig.requests.length, megabytes });
});

it('100 replies of 40 kB in one thread cost under 10 MB', async () => {
  const { rig, bytes, byKind } = await costOfReplies(mailboxOf(), 100);
  console.log({ bytes, byKind });
  expect((await rig.call('search_emails', { query: 'lorem', group: 'message', limit: 0 })).total).toBe(100);
  expect(bytes).toBeLessThan(10_000_000);
});
