import { onTestFinished } from 'vitest';
import type { AccountPolicy } from '../../../extension/control/commands.ts';
import type { Message } from '../../webmail/index.ts';
import { CODE, listAll, messagesById } from '../compare.ts';
import type { Rig } from '../rig.ts';
import type { Person } from './person.ts';
import type { World } from './world.ts';

/** Mail is stored together with its checkpoint, so a write to a single table cannot have changed it. */
function onCommit(listener: () => void) {
  const { prototype } = IDBTransaction;
  const { objectStore } = prototype;
  prototype.objectStore = function (name) {
    if (this.mode === 'readwrite' && this.objectStoreNames.length > 1)
      this.addEventListener('complete', listener);
    return objectStore.call(this, name);
  };
  onTestFinished(() => void (prototype.objectStore = objectStore));
}

/**
 * Collects the mail that leaves the cache while the mailbox still has it and no policy withholds it.
 * Mail cannot come back without a request, so a check before each request and each change misses no removal.
 */
export function watchRemovals(rig: Rig, world: World, person: Person) {
  const { provider } = rig.status;
  // Under an address rule, mail is out of sight until its whole headers have been fetched. Gmail's lists lack them,
  // and so does a message whose subject was stored masked.
  const awaitsHeaders = ({ subject }: Message, { mode, rules }: AccountPolicy) =>
    (provider === 'gmail' || subject!.includes(CODE)) &&
    mode === 'full' &&
    rules.some(({ kind }) => kind === 'address');
  const wrong: string[] = [];
  let last = { ids: new Set<string>(), policies: person.policiesFromNow() };
  let committedAt: number | null = null;
  onCommit(() => (committedAt = rig.clock.trueNow()));

  async function check() {
    if (committedAt === null) return;
    // A commit shows only a little after its transaction, but always before the clock moves on.
    if (rig.clock.trueNow() > committedAt) committedAt = null;
    const before = last;
    const policies = person.policiesFromNow();
    const ids = new Set<string>((await listAll(rig)).map(({ id }) => id));
    last = { ids, policies };
    const gone = [...before.ids].filter((id) => !ids.has(id));
    if (!gone.length) return;
    const messages = messagesById(world.mailbox, provider);
    for (const message of gone.flatMap((id) => messages.get(id) ?? [])) {
      const withholds = (policy: AccountPolicy) =>
        awaitsHeaders(message, policy) || world.wasEverWithheld(message, policy);
      if (!before.policies().some(withholds)) wrong.push(message.key);
    }
  }
  return { wrong, check, seen: () => last.ids.size };
}
