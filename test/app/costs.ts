import { beforeAll, describe, expect, it } from 'vitest';
import { syntheticMailbox, syntheticRareWord, type Mailbox } from '../webmail/index.ts';
import { MINUTE, NOW, Rig, type PROVIDERS } from './rig.ts';
import { trafficOf, type Traffic } from './traffic.ts';

type Provider = (typeof PROVIDERS)[number];

const REPEATS = 5;
/**
 * What one operation may cost beyond twice its cost in the small mailbox. It leaves room for a few more segments,
 * and for chunks that a small mailbox does not fill.
 */
const SLACK: Traffic = { rowsRead: 30, bytesRead: 150_000, rowsWritten: 5, bytesWritten: 100_000 };

/** Each operation checks that it had its effect. The search is last, since a call may start filling caches. */
const OPERATIONS: Record<string, (rig: Rig, mailbox: Mailbox, turn: number) => Promise<void>> = {
  async 'a quiet poll'(rig) {
    const { lastSyncedAt } = rig.status;
    await rig.until(() => rig.status.lastSyncedAt !== lastSyncedAt);
  },
  async 'a poll that commits an arrival'(rig, mailbox, turn) {
    mailbox.addParsed({ subject: `Arrival ${turn}`, text: 'Words', date: rig.clock.now() });
    await rig.catchUp();
    expect(rig.status).toMatchObject({ messages: mailbox.everything.size, bodiesPending: 0 });
  },
  async 'a change of a flag'(rig, mailbox, turn) {
    mailbox.setFlags(mailbox.everything.all[turn * 20]!, { starred: true });
    await rig.catchUp();
  },
  async 'a deletion'(rig, mailbox, turn) {
    // Gmail's feed names no deletion, and finding one costs more the older the mail is. Its age is the same here.
    const { all } = mailbox.everything;
    const { thread } = all.at(-40 - turn * 10)!;
    for (const message of [...thread.messages]) mailbox.remove(message);
    await rig.catchUp();
    await rig.until(() => rig.status.messages === mailbox.everything.size && rig.status.state === 'current');
  },
  async 'the status page'(rig, mailbox) {
    expect((await rig.finish(rig.app.commands.status())).accounts).toMatchObject([
      { messages: mailbox.everything.size },
    ]);
  },
  async 'a search for a rare word'(rig, _, turn) {
    const { total, results } = await rig.call('search_emails', { query: syntheticRareWord(turn) });
    expect([total, results.length]).toEqual([1, 1]);
  },
};

/** The traffic of each operation, over all its repeats. */
async function costsAt(provider: Provider, size: number) {
  const mailbox = syntheticMailbox(size, { newest: NOW });
  const rig = new Rig();
  rig.signIn(provider, mailbox);
  await rig.start();
  await rig.app.commands.setPace(provider, { gapMs: 0, megabytesPerDay: 1_000_000 });
  await rig.add(mailbox.address);
  await rig.untilCurrent();
  // Outlook's change feed for a folder is started over several polls, about 2,000 messages at each.
  await rig.pass((size / 2000) * MINUTE);
  await rig.catchUp();
  // A new start empties the caches, which would hide reads. The start's own reads are not counted.
  await rig.start();
  await rig.catchUp();

  const costs: Record<string, Traffic> = {};
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    costs[name] = await trafficOf(async () => {
      for (let turn = 0; turn < REPEATS; turn++) await operation(rig, mailbox, turn);
    });
  }
  expect((await rig.call('search_emails', { query: 'is:starred', limit: 0 })).total).toBe(REPEATS);
  rig.stop();
  return costs;
}

/** Declares the tests that everyday operations read and write about as much in a large mailbox as in a small one. */
export function testCosts(provider: Provider, small: number, large: number) {
  describe(`with ${large} messages in ${provider} as with ${small}`, () => {
    let costs: Record<'small' | 'large', Record<string, Traffic>>;
    beforeAll(async () => {
      costs = { small: await costsAt(provider, small), large: await costsAt(provider, large) };
      expect(costs.small['a poll that commits an arrival']!.rowsWritten).toBeGreaterThan(REPEATS);
      expect(costs.small['a search for a rare word']!.rowsRead).toBeGreaterThanOrEqual(REPEATS);
    });

    it.each(Object.keys(OPERATIONS))('%s costs about the same', (name) => {
      const [few, many] = [costs.small[name]!, costs.large[name]!];
      for (const measure of Object.keys(SLACK) as (keyof Traffic)[]) {
        const limit = 2 * few[measure] + REPEATS * SLACK[measure];
        expect
          .soft(many[measure], `${measure}, ${few[measure]} in the small mailbox`)
          .toBeLessThanOrEqual(limit);
      }
    });
  });
}
