import { expect, it } from 'vitest';
import { checkFitting, expectFitting, mailboxOfShapes } from '../app/fitting.ts';

const usual = { thread: 0, recipients: 1, files: 0, bodyLength: 100, phrase: 'plain words. ' };

it('each result fits, and going on from it gives exactly the whole', () => checkFitting(12, 40));

it.each(['full', 'compact'] as const)(
  'so it is with 3,000 recipients, 500 attachments and 2,000 folders: %s',
  async (view) => {
    const mailbox = mailboxOfShapes(
      [usual, { ...usual, recipients: 3000, files: 500, bodyLength: 20_000 }, usual],
      2000,
    );
    const { cut, whole } = await expectFitting('gmail', mailbox, view, [{ size: 8000, unit: 'bytes' }]);
    const lists = whole.lists.find(({ attachments }) => attachments?.length);
    expect([lists?.to.length, lists?.attachments.length]).toEqual([3001, 500]);
    expect(whole.folders.length).toBeGreaterThan(2000);
    expect(cut).toBeGreaterThan(50);
  },
);

it('and with a body of 25 MB', async () => {
  const mailbox = mailboxOfShapes([usual, { ...usual, bodyLength: 25_000_000 }, usual], 0);
  const { whole } = await expectFitting('gmail', mailbox, 'compact', [{ size: 500_000, unit: 'characters' }]);
  expect(JSON.stringify(whole.threads).length).toBeGreaterThan(25_000_000);
});
