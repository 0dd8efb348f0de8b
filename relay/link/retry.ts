import { ToolError } from '../../shared/errors.ts';
import type { LinkRequest } from '../../shared/link/messages.ts';
import type { ToolResult } from '../../shared/result.ts';
import { lostWriteError } from '../../shared/tools/index.ts';

/** Bounded, because the call itself may be what stops the browser. */
const MAX_TRIES = 3;

/** The other end went away before it answered. */
export class LinkLost extends Error {
  constructor(readonly call: { sent: boolean }) {
    super('The link closed.');
  }
}

/**
 * Runs a request again when the link drops under it, unless that could do its work twice.
 * Once `isOver`, the loss is thrown on, to a caller that has another way to try.
 */
export async function retryWhenLost(
  request: LinkRequest,
  attempt: () => Promise<ToolResult>,
  isOver = (): boolean => false,
): Promise<ToolResult> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof LinkLost) || isOver()) throw error;
      if (error.call.sent && request.kind === 'tool' && !request.repeatable)
        throw lostWriteError(request.tool);
    }
  }
  throw new ToolError(
    'browser_not_connected',
    `The link to the browser dropped ${MAX_TRIES} times during this call.`,
    'Try again. If it persists, `mailsill doctor` shows which part fails.',
  );
}
