import { expect, it } from 'vitest';
import { calendar, TIMES } from './marks.ts';
import { HOUR, mailboxOf, Rig } from './rig.ts';

async function unreadAfterRestarts(mail: object) {
  const rig = new Rig();
  const mailbox = mailboxOf(
    ...[1, 2, 3].map((n) => ({ subject: `Mail ${n}`, labels: ['Inbox', 'Unread'], ...mail })),
  );
  rig.signIn('gmail', mailbox);
  // As a Gmail would that marks what is downloaded.
  rig.webmail.onRequest = ({ kind, ids }) => {
    if (kind === 'download') mailbox.setFlags(mailbox.get(ids[0]!)!, { unread: false });
  };
  await rig.start();
  await rig.add('me@example.com');
  for (let starts = 0; starts < 3; starts++) {
    await rig.pass(HOUR);
    await rig.start();
  }
  return mailbox.messages.filter(({ unread }) => unread).length;
}

it('sync leaves unread mail clipped, since a download of its source might mark it', async () => {
  expect(await unreadAfterRestarts({ html: `<p>${'word '.repeat(40_000)}</p>` })).toBe(3);
});

it("once a calendar file's download has marked its message, no restart lets sync mark another", async () => {
  const attachments = [{ name: 'a.ics', type: 'application/ics', content: calendar('REQUEST', ...TIMES) }];
  expect(await unreadAfterRestarts({ text: 'Come', attachments })).toBe(2);
});
