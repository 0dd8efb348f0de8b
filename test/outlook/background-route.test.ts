import { expect, it } from 'vitest';
import { expectCacheToEqual } from '../app/compare.ts';
import { mailboxOf, Rig } from '../app/rig.ts';

it.each([
  ['outlook', 'turned away'],
  ['outlook-personal', 'turned away'],
  ['outlook', 'dropped'],
] as const)("%s syncs from the background while the tab's requests are %s", async (kind, how) => {
  const rig = new Rig();
  const mailbox = mailboxOf(
    ...Array.from({ length: 120 }, (_, index) => ({ subject: `Topic ${index}`, text: `Words ${index}` })),
  );
  rig.signIn(kind, mailbox);
  const handle = rig.webmail.handle.bind(rig.webmail);
  let fromTab = 0;
  rig.webmail.handle = async (request) => {
    if (!request.headers?.origin?.startsWith('https:')) return handle(request);
    if (request.url.includes('/owa/')) fromTab++;
    if (how === 'dropped') throw new TypeError('Failed to fetch');
    return { status: 403, headers: {}, body: new Uint8Array() };
  };
  await rig.start();
  await rig.add(mailbox.address);
  await rig.untilCurrent();
  mailbox.move(mailbox.messages[4], 'Work');
  await rig.catchUp();
  await expectCacheToEqual(rig, mailbox);
  expect(fromTab).toBe(1);
});
