import type { LinkChannel } from '../../shared/link/channel.ts';
import type { Frame, LinkRequest } from '../../shared/link/messages.ts';
import type { ToolResult } from '../../shared/result.ts';
import { askFirstRelease, type PeerKind } from './first-release.ts';
import { LinkLost } from './retry.ts';

/** Sends requests over a channel and gives each answer to its own caller. */
export class Caller {
  private lastId = 0;
  private readonly waiting = new Map<number, (outcome: ToolResult | Error) => void>();

  constructor(
    private readonly channel: LinkChannel,
    private readonly peer: { kind: PeerKind; features: number },
  ) {
    void channel.closed.then(() => this.waiting.forEach((settle) => settle(new LinkLost({ sent: true }))));
  }

  receive(frame: Frame): void {
    if (frame.type !== 'result') return;
    this.waiting.get(frame.id)?.({
      content: [{ type: 'text', text: frame.payload }, ...frame.images],
      ...(frame.isError && { isError: true }),
    });
  }

  ask(request: LinkRequest, signal: AbortSignal): Promise<ToolResult> {
    const { kind, features } = this.peer;
    if (request.kind !== 'tool' || features > 1) return this.send(request, signal);
    return askFirstRelease(kind, request, (released) => this.send(released, signal));
  }

  private send(request: LinkRequest, signal: AbortSignal): Promise<ToolResult> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      if (!this.channel.isOpen) throw new LinkLost({ sent: false });
      const id = ++this.lastId;
      this.channel.send({ type: 'request', id, request });
      const cancel = (): void => {
        this.channel.send({ type: 'cancel', id });
        settle(new Error('The call was cancelled.'));
      };
      const settle = (outcome: ToolResult | Error): void => {
        this.waiting.delete(id);
        signal.removeEventListener('abort', cancel);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      signal.addEventListener('abort', cancel);
      this.waiting.set(id, settle);
    });
  }
}
