import { describe, expect, it } from 'vitest';
import { fill, GmailRig, HOUR, START, synced } from '../../../../test/gmail/rig.ts';

const differs = (rig) => rig.steps.findLast((step) => step.differs !== undefined).differs;

describe('a cache that may differ', () => {
  it('says so while its sweep has to wait, whichever way the clock jumps, but not for what a poll mends', async () => {
    const { rig, mail } = await synced(6100, (index) => ({
      labels: index === 3000 ? ['Inbox', 'Work'] : ['Inbox'],
      threadKey: `${index === 3001 ? 3000 : index}`,
    }));
    rig.mailbox.remove(mail[5]);
    expect(await rig.run('poll')).toMatchObject({ differs: false, sweepSoon: false });

    // Only the count of its label tells of this one.
    rig.mailbox.remove(mail[3000]);
    fill(rig.mailbox, 1, () => ({ date: START }));
    for (let polls = 0; polls < 2; polls++)
      expect(await rig.run('poll')).toMatchObject({ differs: true, sweepSoon: false });
    rig.time -= 30 * 24 * HOUR;
    await rig.catchUp();
    expect([differs(rig), rig.held()]).toEqual([false, rig.wanted()]);

    rig.faults.add('dead-sync-state');
    rig.mailbox.setFlags(mail[4000], { unread: true });
    expect(await rig.run('poll')).toMatchObject({ differs: true, sweepSoon: false });
  });

  it('is not taken to when labelled mail goes to the trash', async () => {
    const { rig, mail } = await synced(1100, () => ({ labels: ['Work'] }));
    rig.mailbox.setLabels(mail[700], ['Trash', 'Work']);
    expect(await rig.run('poll')).toMatchObject({ differs: false, sweepSoon: false });
  });

  it('still says so after a sweep that a bulk change has overtaken', async () => {
    const { rig, mail } = await synced(1100, () => ({ labels: ['Inbox', 'Unread'] }));
    for (let pages = 0; pages < 8; pages++) await rig.step('sweep');
    for (const message of mail.slice(200, 400)) rig.mailbox.setFlags(message, { unread: false });
    await rig.run('poll', 'sweep');
    expect(differs(rig)).toBe(true);
    await rig.catchUp();
    expect([differs(rig), rig.held()]).toEqual([false, rig.wanted()]);
  });

  it('accepts the counts of mail outside the sync window after one sweep, also one that mends much', async () => {
    const rig = new GmailRig();
    const mail = fill(rig.mailbox, 600);
    rig.notBefore = START - 300.5 * HOUR;
    await rig.run('backfill');
    for (const folder of ['Archive', 'Inbox', 'Work', 'Trash', 'Inbox']) {
      for (const message of mail.filter((_, index) => index % 2)) rig.mailbox.move(message, folder);
      await rig.catchUp();
      expect([differs(rig), rig.held()]).toEqual([false, rig.wanted()]);
    }
  });

  it('accepts in the end that the version moves by itself', async () => {
    const { rig, mail } = await synced(1010);
    rig.rewriteJson('s', (json) => (json[1][5] = null));
    const said = [];
    for (let polls = 0; polls < 12; polls++) {
      rig.time += HOUR / 4;
      for (const starred of [true, false]) rig.mailbox.setFlags(mail[0], { starred });
      said.push((await rig.run('poll')).differs);
      await rig.catchUp();
    }
    expect([said[0], ...said.slice(-6)]).toEqual([true, ...Array(6).fill(false)]);
  });

  it('loses its deleted mail when the listing starts over', async () => {
    const { rig, mail } = await synced(250, (index) => ({ threadKey: `${index >> 1}` }));
    rig.mailbox.remove(mail[230]);
    rig.checkpoint = null;
    await rig.run('backfill');
    expect(rig.held()).toEqual(rig.wanted());
  });
});
