interface Closable {
  close(): unknown;
}

/** Closes what a run has opened, last first, even when the run is ended in the middle of opening something. */
export class Cleanup {
  readonly #opened: Promise<Closable | undefined>[] = [];
  readonly #ending = new AbortController();
  #closing: Promise<void> | undefined;

  /** Aborts when closing begins. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  async open<Thing extends Closable>(start: () => Thing | Promise<Thing>): Promise<Thing> {
    this.signal.throwIfAborted();
    const opening = Promise.resolve(start());
    this.#opened.push(opening.catch(() => undefined));
    return opening;
  }

  /** One failure does not stop the rest. */
  run(): Promise<void> {
    this.#ending.abort();
    return (this.#closing ??= this.#closeAll());
  }

  async #closeAll(): Promise<void> {
    for (const opening of this.#opened.toReversed()) {
      try {
        await (await opening)?.close();
      } catch (error) {
        console.error('Cleaning up failed:', error);
      }
    }
  }
}
