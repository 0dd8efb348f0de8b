import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HOUR, mailboxOf, Rig, START, type StepKind } from '../../../test/outlook/rig.ts';
import { ProviderError } from '../errors.ts';

const FOLDERS = ['Inbox', 'Inbox', 'Projects', 'Sent', 'Trash', 'Other'];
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
  'failed-id',
  'busy',
  'unserialisable',
  'refuse-sync',
  'no-last-flag',
  'mutable-delete-ids',
] as const;
const EVENTS = [
  'add',
  'remove',
  'move',
  'read',
  'flag',
  'folder',
  'fault',
  'restart',
  'step',
  'step',
  'lost step',
];

function change(rig: Rig, event: string, a: number, b: number) {
  const { mailbox } = rig;
  const message = mailbox.messages[a % mailbox.messages.length];
  const folder = FOLDERS[b % FOLDERS.length];
  if (event === 'add')
    mailbox.addParsed({ subject: `New ${a}`, date: START + (a % 400) * HOUR }, { labels: [folder] });
  if (event === 'remove') mailbox.remove(message);
  if (event === 'move') mailbox.move(message, folder);
  if (event === 'read') mailbox.setFlags(message, { unread: !message.unread });
  if (event === 'flag') mailbox.setFlags(message, { starred: !message.starred });
  if (event === 'folder') mailbox.removeFolder(mailbox.createFolder('Other').name);
}

it('equals the mailbox after random changes among random faults, and never drops mail that exists', async () => {
  const events = fc.array(fc.tuple(fc.constantFrom(...EVENTS), fc.nat(9999), fc.nat(9999)), {
    minLength: 40,
    maxLength: 80,
  });
  await fc.assert(
    fc.asyncProperty(
      events,
      fc.constantFrom(100, 330),
      fc.constantFrom(15, 1000),
      async (script, count, pageSize) => {
        const rig = new Rig(mailboxOf(count, FOLDERS.slice(0, -1)));
        const shortPages = () => rig.webmail.faults.add('short-page', { size: pageSize, times: Infinity });
        shortPages();
        let isListed = false;
        for (const [event, a, b] of script) {
          if (event === 'fault')
            rig.webmail.faults.add(FAULTS[a % FAULTS.length], { after: b % 4, times: 1 + (b % 3) });
          else if (event === 'restart') rig.restart();
          else if (!event.endsWith('step')) change(rig, event, a, b);
          else {
            const kinds: StepKind[] = isListed ? ['poll', 'poll', 'sweep'] : ['backfill', 'poll'];
            const kind = rig.checkpoint === null ? 'backfill' : kinds[a % kinds.length];
            // The mailbox also changes in the middle of a step.
            let requests = 0;
            rig.webmail.onRequest = () => requests++ === b % 8 && change(rig, EVENTS[a % 5], b, a);
            try {
              const step = await (event === 'step'
                ? rig.step(kind)
                : rig.source[kind](rig.checkpoint, rig.context));
              isListed ||= event === 'step' && kind === 'backfill' && step.done;
              expect(step.removed?.filter((id) => rig.account.ids.findItem(id))).toEqual([]);
            } catch (error) {
              if (!(error instanceof ProviderError)) throw error;
              rig.seePage();
            }
          }
        }
        rig.webmail.onRequest = undefined;
        rig.webmail.faults.clear();
        shortPages();
        await rig.run('backfill', 'poll', 'sweep', 'sweep');
        expect(rig.cached).toEqual(rig.expected);
        expect((await rig.run('poll')).unreadable).toBe(0);
      },
    ),
    { seed: 1, numRuns: Number(process.env.MODEL_RUNS ?? 25), endOnFailure: true },
  );
}, 900_000);
