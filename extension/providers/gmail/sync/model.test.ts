import { describe, expect, it } from 'vitest';
import { fill, GmailRig, HOUR, START } from '../../../../test/gmail/rig.ts';

describe('under random changes and faults', () => {
  const FAULTS = [
    'throttle',
    'server-error',
    'network-error',
    'cut-off',
    'expired-token',
    'signed-out',
    'moved-field',
    'unknown-shape',
    'dead-sync-state',
    'missed-changes',
    'short-page',
    'empty-page',
    'search-layout',
    'no-labels',
  ] as const;
  const seeds = Array.from({ length: Number(process.env.MODEL_SEEDS ?? 12) }, (_, index) => index + 1);

  it.each(seeds)('only deleted mail is removed, and polls alone settle the cache (seed %i)', async (seed) => {
    const below = (limit) => (seed = (seed * 48271 + 11) % 2147483647) % limit;
    const pick = (items) => items[below(items.length)];
    const rig = new GmailRig({ conversationView: below(4) > 0 });
    const { mailbox } = rig;
    const labels = () => pick([['Inbox'], ['Inbox', 'Work'], ['Sent'], ['Trash'], ['Spam'], []]);
    const fields = () => ({ date: START - below(300) * HOUR, threadKey: `${below(400)}`, labels: labels() });
    fill(mailbox, 20 + below(330), fields);
    const actions = [
      () => fill(mailbox, 1 + below(3), fields),
      () => mailbox.setLabels(pick(mailbox.messages), labels()),
      () => mailbox.setFlags(pick(mailbox.messages), { unread: below(2) > 0, starred: below(2) > 0 }),
      () => mailbox.remove(pick(mailbox.messages)),
    ];
    rig.webmail.onRequest = () => below(4) === 0 && pick(actions)();

    let listed = false;
    for (let turn = 0; turn < 30; turn++) {
      if (below(2)) rig.faults.add(pick(FAULTS), { after: below(3), times: 1 + below(2) });
      if (below(8) === 0) rig.restart();
      const kind = rig.checkpoint === null ? 'backfill' : pick(['poll', listed ? 'sweep' : 'backfill']);
      const step = await rig.step(kind).catch((error) => void expect(error.name).toBe('ProviderError'));
      if (!step) continue;
      listed ||= kind === 'backfill' && step.done;
      expect(step.removed?.filter((id) => mailbox.get(id)) ?? []).toEqual([]);
    }

    rig.faults.clear();
    rig.webmail.onRequest = undefined;
    if (!listed) await rig.run('backfill');
    if (rig.checkpoint.sweep) await rig.run('sweep');
    rig.time += 2 * HOUR;
    await rig.catchUp();
    await rig.catchUp();
    expect(rig.held()).toEqual(rig.wanted());
  });
});
