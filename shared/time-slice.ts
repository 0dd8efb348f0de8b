const SLICE_MS = 4;

/** Lets a long computation give way to waiting calls every few milliseconds, and stop when its signal aborts. */
export class TimeSlice {
  private startedAt = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  get isOver(): boolean {
    return performance.now() - this.startedAt > SLICE_MS || this.signal?.aborted === true;
  }

  /** A message is used because nested timers are held back for 4 ms each, and far longer in a hidden page. */
  async giveWay(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    this.signal?.throwIfAborted();
    this.startedAt = performance.now();
  }
}
