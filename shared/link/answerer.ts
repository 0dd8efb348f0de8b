import { errorResult, type ToolResult } from '../result.ts';
import type { LinkChannel } from './channel.ts';
import type { Frame, LinkRequest } from './messages.ts';

type RequestHandler = (request: LinkRequest, signal: AbortSignal) => Promise<ToolResult>;

/** Answers the requests that arrive on a channel. Work stops when it is cancelled or the channel closes. */
export class Answerer {
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly channel: LinkChannel,
    private readonly handler: RequestHandler,
  ) {
    void channel.closed.then(() => this.running.forEach((controller) => controller.abort()));
  }

  receive(frame: Frame): void {
    if (frame.type === 'request') void this.answer(frame.id, frame.request);
    else if (frame.type === 'cancel') this.running.get(frame.id)?.abort();
  }

  private async answer(id: number, request: LinkRequest): Promise<void> {
    const controller = new AbortController();
    this.running.set(id, controller);
    const reply = ({ content: [{ text }, ...images], isError }: ToolResult): void => {
      if (controller.signal.aborted) return;
      this.channel.send({ type: 'result', id, isError: isError === true, images }, text);
    };
    try {
      reply(await this.handler(request, controller.signal));
    } catch (error) {
      reply(errorResult(error));
    } finally {
      this.running.delete(id);
    }
  }
}
