import { abortable } from '../../shared/abortable.ts';
import type { Pace } from '../store/settings.ts';
import { SECOND, type Clock } from './clock.ts';

/** Who a request is for. What an agent asks goes first; the backlog may not use the budget's last fifth. */
export type Purpose = 'agent' | 'poll' | 'backlog';

interface Turn {
  purpose: Purpose;
  /** If it aborts while the request waits, the request is never sent. */
  signal: AbortSignal;
  /** Stands for the account. */
  owner: object;
  weight?: number;
}

interface Ticket extends Turn {
  start: () => void;
  isStalled: boolean;
}

/** A request that takes longer holds up only its own account. */
const STALL = 8 * SECOND;

/** Spaces out all requests to one webmail, whichever account they are for. */
export class Pacer {
  private readonly waiting = new Set<Ticket>();
  private readonly inFlight = new Set<Ticket>();
  private dispatching = false;
  private last: { at: number; weight: number };

  constructor(
    private readonly pace: () => Pace,
    private readonly clock: Clock,
  ) {
    // The background may have been stopped right after a request.
    this.last = { at: clock.elapsed(), weight: 1 };
  }

  async run<T>(turn: Turn, send: () => Promise<T>): Promise<T> {
    turn.signal.throwIfAborted();
    const ticket: Ticket = { ...turn, start: () => undefined, isStalled: false };
    const started = new Promise<void>((start) => (ticket.start = start));
    const ended = new AbortController();
    this.waiting.add(ticket);
    void this.dispatch();
    try {
      await abortable(started, turn.signal);
      void this.clock.sleep(STALL, ended.signal).then(() => {
        ticket.isStalled = true;
        return this.dispatch();
      });
      return await send();
    } finally {
      this.waiting.delete(ticket);
      this.inFlight.delete(ticket);
      ended.abort(null);
      void this.dispatch();
    }
  }

  private next(): Ticket | undefined {
    const free = [...this.waiting].filter(({ owner }) => {
      const ahead = [...this.inFlight].filter((other) => !other.isStalled || other.owner === owner);
      return ahead.length < this.pace().concurrency;
    });
    return free.find(({ purpose }) => purpose === 'agent') ?? free[0];
  }

  private async dispatch(): Promise<void> {
    if (this.dispatching) return;
    this.dispatching = true;
    while (this.next()) {
      const gap = this.pace().gapMs * this.last.weight * (1 + Math.random() / 2);
      const wait = this.last.at + gap - this.clock.elapsed();
      if (wait > 0) await this.clock.sleep(Math.ceil(wait));
      const ticket = this.next();
      if (!ticket) break;
      this.waiting.delete(ticket);
      this.inFlight.add(ticket);
      this.last = { at: this.clock.elapsed(), weight: ticket.weight ?? 1 };
      ticket.start();
    }
    this.dispatching = false;
  }
}
