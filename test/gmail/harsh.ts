import { expect } from 'vitest';
import { HOUR, MINUTE } from '../app/rig.ts';
import type { Mailbox } from '../webmail/index.ts';
import { GmailAppRig } from './app-rig.ts';

/** Syncs the mailbox under the harsh stand-in at the default pace, while the background is restarted every few minutes. */
export async function syncHarshly(mailbox: Mailbox) {
  const unread = mailbox.messages.filter((message) => message.unread).length;
  const rig = await GmailAppRig.added(mailbox, {}, ({ webmail }) => (webmail.harsh = true));
  const started = rig.clock.now();
  const isCurrent = () => rig.status.state === 'current';
  while (!isCurrent()) {
    expect(rig.clock.now() - started).toBeLessThan(3 * HOUR);
    const restartAt = rig.clock.now() + 4 * MINUTE;
    await rig.until(() => isCurrent() || rig.clock.now() >= restartAt);
    if (!isCurrent()) await rig.start();
  }
  const minutes = (rig.clock.now() - started) / MINUTE;
  // The rest of clipped mail is fetched after that.
  for (let isBusy = true; isBusy;) isBusy = (await rig.during(() => rig.pass(MINUTE))).kinds.includes('raw');

  const { meter } = rig.webmail.gmail[0]!;
  expect(meter.lockOuts).toBe(0);
  expect(mailbox.messages.filter((message) => message.unread)).toHaveLength(unread);
  const { total, sync_trust } = await rig.call('search_emails', {
    query: 'in:anywhere',
    group: 'message',
    limit: 0,
  });
  expect(total).toBe(mailbox.messages.length);
  expect(sync_trust).toMatchObject([{ state: 'current', bodies_pending: 0, complete_since: null }]);
  const { accounts } = await rig.call('list_folders');
  const counts = accounts[0].folders.map(({ path, total, unread }: any) => [path, total, unread]);
  return { rig, counts, minutes, peak: meter.peak };
}

/** The bytes that Gmail sends while so many replies of 40 kB arrive in one thread, one between any two polls. */
export async function costOfReplies(mailbox: Mailbox, replies: number, fields = {}) {
  const rig = await GmailAppRig.added(mailbox);
  await rig.untilCurrent();
  const { requests, bytes } = await rig.during(async () => {
    for (let index = 0; index < replies; index++) {
      const text = `Words reply${index} ${'lorem ipsum dolor '.repeat(2222)}`.trim();
      const date = rig.clock.now();
      mailbox.addParsed({ subject: 'Topic long', threadKey: 'long', text, date, ...fields });
      const count = mailbox.messages.length;
      await rig.until(() => rig.status.messages === count && rig.status.state === 'current');
    }
  });
  const byKind: Record<string, number> = {};
  for (const request of requests) byKind[request.kind] = (byKind[request.kind] ?? 0) + request.bytes;
  return { rig, bytes, byKind };
}
