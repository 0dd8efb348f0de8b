import { describe, expect, it } from 'vitest';
import { HOUR, mailboxOf, MINUTE, PROVIDERS, Rig } from './rig.ts';

const DAY = 24 * HOUR;

describe.each(PROVIDERS)('when the clock is set back, %s', (kind) => {
  async function aheadBy(skew: number) {
    const mailbox = mailboxOf({ subject: 'First' });
    const rig = await Rig.synced(kind, mailbox);
    rig.clock.skew = skew;
    const arrivesWithin = async (ms: number) => {
      mailbox.addParsed({ subject: 'New', date: rig.clock.trueNow() });
      await rig.until(() => rig.status.messages === 2 && rig.status.state === 'current', ms);
      expect(Math.abs(rig.status.lastSyncedAt! - rig.clock.now())).toBeLessThan(2 * MINUTE);
    };
    return { rig, arrivesWithin };
  }

  it('waits out a spell offline no longer than it would have', async () => {
    const { rig, arrivesWithin } = await aheadBy(8 * HOUR);
    const offline = rig.webmail.faults.add('network-error', { times: Infinity });
    await rig.pass(20 * MINUTE);
    offline.clear();
    rig.clock.skew = 0;
    await arrivesWithin(6 * MINUTE);
  });

  it.each([0, 1, 8])('keeps a hold for as long as it was meant, through %i restarts', async (restarts) => {
    const { rig, arrivesWithin } = await aheadBy(30 * DAY);
    const throttle = rig.webmail.faults.add('throttle', { retryAfter: 600 });
    await rig.until(() => throttle.hits > 0);
    const { length } = rig.requests;
    rig.clock.skew = 0;
    for (let minute = 0; minute < 9; minute++) {
      if (minute < restarts) await rig.start();
      await rig.pass(MINUTE);
    }
    expect(rig.requests.length).toBe(length);
    await arrivesWithin(2 * MINUTE);
  });

  it('counts what it downloaded meanwhile for a day, and sweeps after a day', async () => {
    const { rig } = await aheadBy(30 * DAY);
    await rig.app.commands.setPace(rig.status.provider, { pollSeconds: 3600 });
    await rig.pass(10 * MINUTE);
    rig.clock.skew = 0;
    await rig.pass(2 * HOUR);
    const { restraint, state } = rig.app.accounts.all[0]!.cache;
    expect(Math.max(...Object.keys(restraint.bytesByHour).map(Number)) * HOUR).toBeLessThanOrEqual(
      rig.clock.now(),
    );
    expect(state.sync.lastSweepAt).toBeLessThanOrEqual(rig.clock.now());
  });
});
