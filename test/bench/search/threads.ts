import type { Chain } from '../../demo/chain.ts';
import type { Mailbox } from '../../webmail/index.ts';
import type { Thread } from '../../webmail/model/types.ts';
import { timeCall } from './calls.ts';
import { median } from './format.ts';
import { shuffled } from './mail.ts';
import type { Notmuch } from './notmuch.ts';

const SET_SIZE = 118;
const SETS = 5;
const PER_CALL = 10;
const LONG = 10;

const lengthOf = ({ messages }: Thread) => messages.length;
const idOf = ({ messages }: Thread) => messages[0]!.messageId!;

/** One thread of each length, then a second of each, and so on. */
function byTurns(threads: Thread[]): Thread[] {
  const counts: number[] = [];
  return threads
    .map((thread) => ({ thread, turn: (counts[lengthOf(thread)] = (counts[lengthOf(thread)] ?? 0) + 1) }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ thread }) => thread);
}

/** Sets of each kind. No thread comes twice, unless the mailbox is too small to have enough long ones. */
function drawSets(mailbox: Mailbox): [kind: string, sets: Thread[][]][] {
  const firsts = mailbox.everything.all.filter((message) => message === message.thread.messages[0]);
  // Other ids would need quoting in notmuch's syntax.
  const usable = firsts.filter(({ messageId }) => /^<[\w.@$-]+>$/.test(messageId!));
  const all = shuffled(
    usable.map(({ thread }) => thread),
    idOf,
  );
  const drawn = new Set<Thread>();
  const draw = (pool: Thread[]) => {
    const count = Math.min(SETS, Math.floor(pool.length / SET_SIZE));
    const sets = Array.from({ length: count }, (_, n) => pool.slice(n * SET_SIZE, (n + 1) * SET_SIZE));
    for (const thread of sets.flat()) drawn.add(thread);
    return sets;
  };
  const long = all.filter((thread) => lengthOf(thread) >= LONG);
  const longest = () => all.toSorted((a, b) => lengthOf(b) - lengthOf(a)).slice(0, SET_SIZE);
  const unread = (threads: Thread[]) => threads.filter((thread) => !drawn.has(thread));
  return [
    ['random threads', draw(all)],
    ['threads of every length', draw(byTurns(unread(all)))],
    ['long threads', draw(unread(long).length >= SET_SIZE ? unread(long) : longest())],
  ];
}

async function readSet(chain: Chain, notmuch: Notmuch | undefined, threads: Thread[]) {
  const sums = { ms: 0, messages: 0, notmuchMs: 0, notmuchMessages: 0 };
  for (let at = 0; at < threads.length; at += PER_CALL) {
    const ids = threads.slice(at, at + PER_CALL).map(idOf);
    const { ms, result } = await timeCall(chain.client, 'read_thread', {
      message_ids: ids,
      max_messages: 100,
    });
    sums.ms += ms;
    for (const { thread } of result.threads) sums.messages += thread?.messages.length ?? 0;
    if (!notmuch) continue;
    const query = ids.map((id) => `id:${id.slice(1, -1)}`).join(' OR ');
    sums.notmuchMs += await notmuch.time('show', '--format=json', '--entire-thread=true', query);
    sums.notmuchMessages += await notmuch.count(`thread:"{${query}}"`);
  }
  return sums;
}

/** The medians over the sets of each kind. */
export async function measureThreads(chain: Chain, notmuch: Notmuch | undefined, mailbox: Mailbox) {
  const kinds = [];
  for (const [kind, sets] of drawSets(mailbox)) {
    if (sets.length === 0) continue;
    const sums: Awaited<ReturnType<typeof readSet>>[] = [];
    for (const set of sets) sums.push(await readSet(chain, notmuch, set));
    const of = (name: keyof (typeof sums)[number]) => median(sums.map((sum) => sum[name]));
    kinds.push({
      kind: `${SET_SIZE} ${kind}`,
      mailsill: { ms: of('ms'), messages: of('messages') },
      notmuch: notmuch && { ms: of('notmuchMs'), messages: of('notmuchMessages') },
    });
  }
  return kinds;
}
