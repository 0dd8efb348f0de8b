import { describe, expect, it } from 'vitest';
import { fill, GmailRig, START, synced } from '../../test/gmail/rig.ts';
import { mailboxOf, syncedRig } from '../../test/outlook/rig.ts';

describe('a checkpoint of the first release', () => {
  const audit = {
    totals: {},
    due: true,
    countedAt: 0,
    accepted: '',
    asked: null,
    tidied: '',
    differs: false,
    mayDiffer: false,
    listedAt: START,
    sweptOnHunchAt: 0,
    vainCounts: 0,
    vainHunches: 0,
  };
  const gmailCheckpoint = (rig: GmailRig, fields: object) => ({
    version: (rig.checkpoint as any).version,
    backfill: null,
    completeSince: null,
    poll: null,
    sweep: null,
    feedFailures: 0,
    feedTriedAt: 0,
    skipped: 0,
    downloadsMarkRead: false,
    audit,
    ...fields,
  });

  it("goes on with Gmail's poll, and with its sweep to the end", async () => {
    const { rig, mail } = await synced(1300);
    const cursor = { before: Math.floor(mail[200].date / 1000), previous: null, anchor: null };
    for (const index of [150, 1290]) rig.messages.delete(mail[index].webId);
    rig.checkpoint = gmailCheckpoint(rig, {
      poll: { since: 1, cursor: null, doubts: [mail[150].date], windowsLeft: 20 },
      sweep: { cursor, skipped: 0 },
    });
    rig.sweepScope = { msSinceLast: 0 };
    const requests = await rig.requestsOf(() => rig.run('poll', 'sweep'));
    expect(requests.filter((kind) => kind === 'bv')).toHaveLength(1 + 12);
    expect(rig.held()).toEqual(rig.wanted());
  });

  it("keeps the gap in Gmail's counts that it had accepted, and a sweep that was due", async () => {
    const rig = new GmailRig();
    fill(rig.mailbox, 60, () => ({ labels: ['Inbox'] }));
    rig.notBefore = START - 20.5 * 3_600_000;
    await rig.run('backfill');
    for (const differs of [false, true]) {
      rig.checkpoint = gmailCheckpoint(rig, { audit: { ...audit, accepted: '^all,40 ^i,40', differs } });
      fill(rig.mailbox, 1, () => ({ date: START }));
      expect((await rig.run('poll')).sweepSoon).toBe(differs);
    }
  });

  it("goes on with Outlook's sweep to the end", async () => {
    const rig = await syncedRig(mailboxOf(1300));
    const fields = { ...(rig.checkpoint as object), sweepAllowance: undefined, nextSlice: undefined };
    const oldest = rig.bySubject('Mail 0');
    rig.messages.delete(oldest.remoteId);
    rig.checkpoint = { ...fields, sweep: [{ kind: 'scan', folderId: oldest.folderIds[0] }] };
    rig.sweepScope = { msSinceLast: 0 };
    expect(await rig.actionsOf(() => rig.run('sweep'))).toEqual(['FindItem', 'FindItem', 'GetItem']);
    expect(rig.cached).toEqual(rig.expected);
  });
});
