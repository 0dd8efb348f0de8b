import { ToolError } from '../errors.ts';
import { MAX_FRAME_BYTES } from './limits.ts';
import { decodeFrame, encodeFrame, type Frame, type Message } from './messages.ts';

/** The part of a WebSocket that browsers and the `ws` package have in common. */
export interface Socket {
  send(data: string): void;
  close(): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close' | 'error', listener: () => void): void;
}

/** Frames over a socket. They are taken one by one during the handshake, and by a listener after it. */
export class LinkChannel {
  readonly closed: Promise<void>;
  private open = true;
  private markClosed = (): void => {};
  private readonly backlog: string[] = [];
  private onData: ((data: string) => void) | null = null;

  constructor(private readonly socket: Socket) {
    this.closed = new Promise((resolve) => (this.markClosed = resolve));
    socket.addEventListener('close', () => this.close());
    socket.addEventListener('error', () => this.close());
    socket.addEventListener('message', ({ data }) => {
      if (!this.open) return;
      if (typeof data !== 'string') this.close();
      else if (this.onData) this.onData(data);
      else this.backlog.push(data);
    });
  }

  get isOpen(): boolean {
    return this.open;
  }

  /** Throws `too_large` for a frame that the other end would drop the link over. */
  send(message: Message, payload?: string): void {
    const frame = encodeFrame(message, payload);
    if (frame.length * 3 > MAX_FRAME_BYTES && new TextEncoder().encode(frame).length > MAX_FRAME_BYTES) {
      throw new ToolError(
        'too_large',
        `The ${message.type} is over the limit of ${MAX_FRAME_BYTES / 2 ** 20} MiB.`,
        'Ask for less at a time: `max_body_chars`, `max_chars` and `max_messages` set the size of a result.',
      );
    }
    if (this.open) this.socket.send(frame);
  }

  /** The next frame, or null if it is malformed or the socket closes first. */
  async next(): Promise<Frame | null> {
    const data =
      this.backlog.shift() ??
      (await new Promise<string>((resolve) => {
        this.onData = (received) => {
          this.onData = null;
          resolve(received);
        };
        void this.closed.then(() => resolve(''));
      }));
    return decodeFrame(data);
  }

  /** A malformed frame ends the link. */
  listen(listener: (frame: Frame) => void): void {
    this.onData = (data) => {
      const frame = decodeFrame(data);
      if (frame) listener(frame);
      else this.close();
    };
    this.backlog.splice(0).forEach(this.onData);
  }

  /** Keeps the socket open but reads no more of it, as for a peer of another version. */
  ignore(): void {
    this.onData = () => {};
  }

  close(): void {
    if (!this.open) return;
    this.open = false;
    this.socket.close();
    this.markClosed();
  }
}
