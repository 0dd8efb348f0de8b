import { admitDetails } from '../policy/intake.ts';
import { BatchSize } from '../providers/batch-size.ts';
import { ProviderError, type ProviderFault } from '../providers/errors.ts';
import { Flag } from '../store/flags.ts';
import { cachedMessages } from './cache-view.ts';
import { HOUR } from './clock.ts';
import type { Connection } from './connection.ts';
import type { Purpose } from './pacer.ts';
import { HeldError } from './restraint.ts';
import { SetAside } from './set-aside.ts';

/** Fetches the details of these messages in one call, and gives a function that stores them. */
export async function fetchDetails(
  connection: Connection,
  keys: number[],
  purpose: Purpose,
  signal?: AbortSignal,
): Promise<() => Promise<void>> {
  const { cache } = connection;
  const refs = await cachedMessages(cache, keys);
  if (!refs.length) return () => Promise.resolve();
  const details = await connection.details(purpose, refs, cache.state.policy.mode === 'full', signal);
  return () => connection.store((batch) => admitDetails(cache, batch, details));
}

/** Takes keys off the end of `keys` until a call is full. A thread's waiting messages go together. */
export function takeBatch(
  { cache: { columns }, source }: Connection,
  keys: number[],
  waits: (key: number) => boolean,
  size = new BatchSize(),
): number[] {
  const batch = new Set<number>();
  const threads = new Set<number>();
  while (
    threads.size < size.of(source.detailBatch.threads) &&
    batch.size < size.of(source.detailBatch.messages)
  ) {
    const key = keys.pop();
    if (key === undefined) break;
    if (!waits(key) || batch.has(key)) continue;
    const thread = columns.thread[key] ?? 0;
    threads.add(thread);
    batch.add(key);
    for (const member of columns.membersOf(thread).reverse()) {
      if (batch.size < size.of(source.detailBatch.messages) && waits(member)) batch.add(member);
    }
  }
  return [...batch];
}

/** Works through the messages that wait for details, newest first, and sets aside those that the webmail will not give. */
export class DetailQueue {
  private readonly batchSize = new BatchSize();
  private readonly setAside: SetAside;
  /** The batch before, which may still be on its way to the disk. */
  private storing: { keys: Set<number>; done: Promise<void> } | null = null;
  private lastStoreFailed = false;

  constructor(private readonly connection: Connection) {
    this.setAside = new SetAside(connection.clock, (key) => this.isPending(key));
  }

  /** How many waiting messages have been asked for in vain. */
  get failed(): number {
    return this.setAside.size;
  }

  get hasWork(): boolean {
    const { cache, mayAskDetails } = this.connection;
    return mayAskDetails && cache.tally.pending > 0 && this.setAside.leavesWork(cache.tally.pending);
  }

  /** A batch is stored while the next is asked for. `finish` must come before any other job. */
  async fetchNext(): Promise<void> {
    const { keys, purpose } = this.nextBatch();
    if (keys.length === 0) return this.finish();
    const store = await fetchDetails(this.connection, keys, purpose).catch((error: unknown) => {
      if (error instanceof ProviderError && !(error instanceof HeldError)) this.narrowDown(keys, error.fault);
      throw error;
    });
    this.batchSize.grow();
    await this.finish();
    const done = store().then(() => this.setAside.add(keys));
    this.storing = { keys: new Set(keys), done };
    // Its failure is reported by `finish`.
    done.catch(() => undefined);
    if (this.lastStoreFailed) await this.finish();
  }

  /** Waits until the last batch is stored. */
  async finish(): Promise<void> {
    const { storing } = this;
    if (!storing) return;
    this.lastStoreFailed = true;
    await storing.done.finally(() => (this.storing = null));
    this.lastStoreFailed = false;
  }

  retryAll(): void {
    this.setAside.clear();
  }

  /** One message can make a reply unreadable, and can equally make it time out or fail at the server. */
  private narrowDown(keys: number[], fault: ProviderFault): void {
    const unreadable = ['protocol', 'too_large', 'not_found'].includes(fault);
    if (!unreadable && fault !== 'network' && fault !== 'busy') return;
    const { thread } = this.connection.cache.columns;
    const alone = new Set(keys.map((key) => thread[key])).size === 1;
    if (alone && (unreadable || this.batchSize.isReduced)) this.setAside.add(keys);
    else this.batchSize.halve();
  }

  private nextBatch(): { keys: number[]; purpose: Purpose } {
    const { clock, restrainer } = this.connection;
    // With the backlog's budget spent, the last day's mail still gets its bodies, from what is kept for polls.
    const newMail = restrainer.mayBacklog ? [] : this.newestAfter(clock.now() - 24 * HOUR);
    if (newMail.length) return { keys: newMail, purpose: 'poll' };
    return { keys: this.newestAfter(-Infinity), purpose: 'backlog' };
  }

  /** One call's worth of the waiting messages that came after a time. */
  private newestAfter(after: number): number[] {
    const { cache, source } = this.connection;
    const { columns } = cache;
    const passes = (key: number): boolean =>
      this.isPending(key) &&
      !this.storing?.keys.has(key) &&
      (columns.receivedAt[key] ?? 0) > after &&
      !this.setAside.holds(key);
    const among = columns.keysWith(Flag.pending);
    const newest = columns.zones.select({ after, among, passes, limit: source.detailBatch.messages });
    return takeBatch(this.connection, newest.reverse(), passes, this.batchSize);
  }

  private isPending(key: number): boolean {
    return this.connection.cache.columns.has(key, Flag.pending);
  }
}
