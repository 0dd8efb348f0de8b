import { abortable } from '../../shared/abortable.ts';
import type { Pace } from '../store/settings.ts';
import type { Clock } from './clock.ts';

/** Who a request is for. What an agent asks goes first; the backlog may not use the budget's last fifth. */
export type Purpose = 'agent' | 'poll' | 'backlog';

interface Ticket {
  purpose: Purpose;
  start: () => void;
}

/** Spaces out all requests to one webmail, whichever account they are for. */
export class Pacer {
  private waiting: Ticket[] = [];
  private inFlight = 0;
  private dispatching = false;
  private lastStart: number;

  constructor(
    private readonly pace: () => Pace,
    private readonly clock: Clock,
  ) {
    // The background may have been stopped right after a request.
    this.lastStart = clock.now();
  }

  /** A request whose signal aborts while it waits is never sent. */
  async run<T>(purpose: Purpose, signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const ticket: Ticket = { purpose, start: () => undefined };
    const turn = new Promise<void>((start) => (ticket.start = start));
    this.waiting.push(ticket);
    void this.dispatch();
    try {
      await abortable(turn, signal);
      return await send();
    } finally {
      if (this.waiting.includes(ticket)) this.waiting = this.waiting.filter((other) => other !== ticket);
      else this.inFlight--;
      void this.dispatch();
    }
  }

  private async dispatch(): Promise<void> {
    if (this.dispatching) return;
    this.dispatching = true;
    while (this.waiting.length && this.inFlight < this.pace().concurrency) {
      const gap = this.pace().gapMs * (1 + Math.random() / 2);
      // At most one gap, in case the system's clock has been set back.
      const wait = Math.min(gap, this.lastStart + gap - this.clock.now());
      if (wait > 0) await this.clock.sleep(Math.ceil(wait));
      const agent = this.waiting.findIndex((ticket) => ticket.purpose === 'agent');
      const [ticket] = this.waiting.splice(Math.max(agent, 0), 1);
      if (!ticket) break;
      this.inFlight++;
      this.lastStart = this.clock.now();
      ticket.start();
    }
    this.dispatching = false;
  }
}
