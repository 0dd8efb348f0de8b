import { expect, onTestFinished } from 'vitest';
import type { FaultType } from '../../webmail/index.ts';
import { expectCacheToEqual } from '../compare.ts';
import { MINUTE, Rig, type Kind } from '../rig.ts';
import { storedText } from '../stored.ts';
import { Agent } from './agent.ts';
import { Person, randomPolicyChange } from './person.ts';
import { makeRepeatable, randomSource } from './random.ts';
import { watchRemovals } from './removals.ts';
import { World } from './world.ts';

const FAULTS: FaultType[] = [
  'throttle',
  'server-error',
  'network-error',
  'cut-off',
  'expired-token',
  'dead-sync-state',
  'short-page',
  'empty-page',
  'missed-changes',
  'failed-id',
  'unknown-shape',
];

/**
 * Random changes to a mailbox and to the policy, among random calls, faults and stops. Once it settles, the cache
 * must hold just what the last policy allows.
 */
export async function runModel(kind: Kind, seed: number) {
  const random = randomSource(seed);
  const { below, pick } = random;
  // A mailbox that spans several pages takes five times as long as the others.
  const world = new World(random, seed % 15 === 5 ? 230 : below(30));
  const { mailbox } = world;
  const rig = new Rig();
  makeRepeatable(seed, rig.clock.now);
  onTestFinished(() => rig.stop());
  const account = rig.signIn(kind, mailbox);
  if ('conversationView' in account) account.conversationView = below(5) > 0;
  if (kind !== 'gmail' && below(4) === 0) rig.webmail.faults.add('refuse-sync', { times: Infinity });
  await rig.start();
  await rig.add(mailbox.address, {
    mode: below(4) ? 'full' : 'metadata',
    ...(below(2) && randomPolicyChange(random)),
  });

  const person = new Person(rig);
  const agent = new Agent(rig, world, person, random);
  const removals = watchRemovals(rig, world, person);
  const failures: unknown[] = [];
  const running: Promise<unknown>[] = [];
  const begin = (work: Promise<unknown>) => running.push(work.catch((error) => failures.push(error)));
  const events = [
    () => world.arrive(rig.clock.now()),
    () => world.arrive(),
    ...Array(4).fill(() => world.changeOne()),
    () =>
      rig.webmail.faults.add(pick(FAULTS), {
        times: 1 + below(3),
        after: below(3),
        retryAfter: below(2) ? 2.5 : undefined,
      }),
    () => rig.webmail.faults.add(pick(FAULTS)),
    ...Array(3).fill(() => begin(agent.call())),
  ];
  // A change of policy can start the listing over, which would mend what sync got wrong. So some runs have none.
  if (below(4)) events.push(...Array(2).fill(() => begin(person.change(randomPolicyChange(random)))));

  // The stand-in would pass a failed check on to the extension, as a failed request.
  const checkRemovals = () => removals.check().catch((error) => failures.push(error));
  // Events also fall between the requests of one step.
  rig.webmail.onRequest = async () => {
    await checkRemovals();
    if (below(4) === 0) pick(events)();
  };
  for (let round = 0; round < 10; round++) {
    for (let count = below(8); count > 0; count--) pick(events)();
    if (below(10) === 0) account.expireToken();
    if (below(12) === 0) world.renameFolder();
    await rig.pass(pick([500, 3000, 20_000, 2 * MINUTE]));
    await rig.finish(checkRemovals());
    if (below(6) === 0) await rig.start();
  }

  rig.webmail.onRequest = checkRemovals;
  rig.webmail.faults.clear();
  await rig.finish(Promise.all(running));
  // Settled: a sweep has run from start to end since the last change. It is asked for sooner than the daily one.
  await rig.app.commands.setPace(rig.status.provider, { sweepMinutes: 2 });
  await rig.untilCurrent();
  await rig.pass(5 * MINUTE);
  await rig.untilCurrent();
  await rig.finish(checkRemovals());
  if (failures.length) throw failures[0];

  const { policy } = person;
  expect(rig.status.policy).toEqual(policy);
  await expectCacheToEqual(rig, mailbox, (message) => world.verdictOn(message, policy));
  await rig.app.commands.clearActivity();
  const stored = await storedText();
  expect(world.secretsOf(policy).filter((secret) => stored.includes(secret))).toEqual([]);
  expect([removals.wrong, removals.seen()]).toEqual([[], rig.status.messages]);
  expect(mailbox.sent).toEqual([]);
}
