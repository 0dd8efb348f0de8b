const SLICE_MS = 2;

/** Lets long work give way to calls: `if (pacer.due()) await pacer.rest()`. */
export class Pacer {
  private deadline = performance.now() + SLICE_MS;

  due(): boolean {
    return performance.now() >= this.deadline;
  }

  /** A message, because browsers hold a timer back by 4 ms or more. */
  async rest(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    this.deadline = performance.now() + SLICE_MS;
  }
}
