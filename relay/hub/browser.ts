import type { Channel } from '../../shared/link/channel.ts';
import type { LinkedAccount, LinkRequest } from '../../shared/link/messages.ts';
import type { ToolResult } from '../../shared/result.ts';
import { Caller } from '../link/caller.ts';

/** More calls than this wait at the hub, in order, so that a burst cannot swamp the extension. */
const MAX_IN_FLIGHT = 32;

/** A linked browser, as the hub sees it. Its addresses and their modes are all that the hub knows of it. */
export class Browser {
  readonly caller: Caller;
  private inFlight = 0;
  private readonly queue = new Set<() => void>();

  constructor(
    readonly channel: Channel,
    public accounts: LinkedAccount[],
  ) {
    this.caller = new Caller(channel);
  }

  async ask(request: LinkRequest, signal: AbortSignal): Promise<ToolResult> {
    if (this.inFlight < MAX_IN_FLIGHT) this.inFlight++;
    else await this.turn(signal);
    try {
      return await this.caller.ask(request, signal);
    } finally {
      const [next] = this.queue;
      if (next) next();
      else this.inFlight--;
    }
  }

  private turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => {
        this.queue.delete(start);
        reject(new Error('The call was cancelled.'));
      };
      const start = (): void => {
        this.queue.delete(start);
        signal.removeEventListener('abort', leave);
        resolve();
      };
      this.queue.add(start);
      signal.addEventListener('abort', leave);
    });
  }
}
