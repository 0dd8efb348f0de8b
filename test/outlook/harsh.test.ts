import { expect, it } from 'vitest';
import { expectCacheToEqual } from '../app/compare.ts';
import { HOUR, mailboxOf, MINUTE } from '../app/rig.ts';
import { QuietRig } from './app-rig.ts';

const mailOf = (count: number) =>
  mailboxOf(
    ...Array.from({ length: count }, (_, index) => ({
      subject: `Topic ${index}`,
      text: `Words ${index}${index % 20 === 0 ? ' and more'.repeat(400) : ''}`,
      labels: [index % 3 ? 'Inbox' : 'Work'],
    })),
  );

async function syncedRig(count: number) {
  const mailbox = mailOf(count);
  const rig = await QuietRig.added(mailbox, { harsh: true });
  await rig.untilCurrent();
  return { rig, mailbox };
}

it('syncs under the harsh stand-in, round a message that draws a bare 500', async () => {
  const mailbox = mailOf(120);
  const rig = await QuietRig.added(mailbox, { harsh: true });
  const fault = rig.webmail.faults.add('unserialisable', { times: Infinity, message: mailbox.messages[70] });
  await rig.until(() => rig.status.problem?.kind === 'incomplete');
  expect(rig.status.messages).toBe(119);
  fault.clear();
  await rig.untilCurrent();
  mailbox.move(mailbox.messages[4], 'Work');
  await rig.catchUp();
  await expectCacheToEqual(rig, mailbox);
  expect((await rig.call('search_emails', { query: 'from:sender@example.org', limit: 0 })).total).toBe(120);
  expect(rig.account.rateLimit.lockOuts).toBe(0);
});

it('is not current while it is locked out, and resumes by itself', async () => {
  const { rig } = await syncedRig(3);
  while (rig.account.rateLimit.admits(rig.clock.trueNow()));
  await rig.pass(10 * MINUTE);
  expect(rig.status).toMatchObject({ state: 'stale', problem: { kind: 'throttled' } });
  await rig.untilCurrent();
  expect(rig.requests.filter(({ status }) => status === 429).length).toBeLessThan(12);
});

it('asks for a tab that is awake, not for a sign-in, and keeps the token meanwhile', async () => {
  const { rig } = await syncedRig(3);
  rig.tabsOpen = false;
  await rig.pass(3 * MINUTE);
  expect(rig.status).toMatchObject({ state: 'stale', problem: { kind: 'no_tab' } });
  rig.tabsOpen = true;
  await rig.catchUp();
});

it.each([-72, 72])(
  'uses a token for as long as Outlook takes it, with the clock %i hours out',
  async (hours) => {
    const rig = await QuietRig.added(mailOf(3), { harsh: true });
    rig.clock.skew = hours * HOUR;
    await rig.catchUp();
    rig.account.expireToken();
    await rig.pass(3 * MINUTE);
    expect(rig.status.state).toBe('signed_out');
    rig.clock.skew = 0;
    rig.loadPage();
    await rig.pass(MINUTE);
    expect(rig.status.state).toBe('current');
  },
);

it('tells agents of an online archive', async () => {
  const { rig } = await syncedRig(1);
  const notCovered = async () => (await rig.refresh()).sync_trust[0].not_covered;
  expect(await notCovered()).toBeUndefined();
  rig.account.hasArchive = true;
  rig.account.renewToken();
  rig.loadPage();
  expect(await notCovered()).toEqual(['online_archive']);
});
