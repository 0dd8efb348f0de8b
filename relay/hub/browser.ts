import pLimit from 'p-limit';
import { abortable } from '../../shared/abortable.ts';
import type { LinkChannel } from '../../shared/link/channel.ts';
import type { LinkedAccount, LinkRequest } from '../../shared/link/messages.ts';
import type { ToolResult } from '../../shared/result.ts';
import { Caller } from '../link/caller.ts';
import { LinkLost } from '../link/retry.ts';

/** More calls than this wait at the hub, in order, so that a burst cannot swamp the extension. */
const MAX_IN_FLIGHT = 32;

/** A linked browser, as the hub sees it. Its addresses and how strict it is about each are all that the hub knows of it. */
export class Browser {
  readonly caller: Caller;
  private readonly limit = pLimit(MAX_IN_FLIGHT);

  constructor(
    readonly channel: LinkChannel,
    public accounts: LinkedAccount[],
    features: number,
    /** It sleeps when no relay runs. */
    readonly sleeps = false,
  ) {
    this.caller = new Caller(channel, { kind: 'extension', features });
  }

  /** A call that is cancelled while it waits ends at once, and is never sent. */
  ask(request: LinkRequest, signal: AbortSignal): Promise<ToolResult> {
    return abortable(
      this.limit(() => this.caller.ask(request, signal)),
      signal,
    );
  }
}

/**
 * Gives each browser its part of one call. If any link drops, the call counts as sent, since another browser may
 * have done its part.
 */
export async function askEach<Target, Part>(
  browsers: Target[],
  ask: (browser: Target) => Promise<Part>,
): Promise<Part[]> {
  try {
    return await Promise.all(browsers.map(ask));
  } catch (error) {
    throw error instanceof LinkLost && browsers.length > 1 ? new LinkLost({ sent: true }) : error;
  }
}
