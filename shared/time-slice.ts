const SLICE_MS = 4;

/** A computation that yields wherever it can pause. */
export type Steps<Result> = Generator<void, Result, void>;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** A message is used because nested timers are held back for 4 ms each, and far longer in a hidden page. */
async function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/** Lets a long computation give way to waiting calls every few milliseconds, and stop when its signal aborts. */
export class TimeSlice {
  private startedAt = performance.now();
  private lastTurn: Promise<void> = Promise.resolve();

  constructor(private readonly signal?: AbortSignal) {}

  get isOver(): boolean {
    return performance.now() - this.startedAt > SLICE_MS || this.signal?.aborted === true;
  }

  /** The branches of one computation queue for their turns, or other calls would wait behind them all. */
  async giveWay(): Promise<void> {
    await (this.lastTurn = this.lastTurn.then(() => (this.signal?.aborted ? undefined : nextTurn())));
    this.signal?.throwIfAborted();
    this.startedAt = performance.now();
  }

  async run<Result>(steps: Steps<Result>): Promise<Result> {
    for (;;) {
      const step = steps.next();
      if (step.done) return step.value;
      if (this.isOver) await this.giveWay();
    }
  }
}
