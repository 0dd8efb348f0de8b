interface Closable {
  close(): unknown;
}

/** Closes what a run has opened, last first. */
export class Cleanup {
  readonly #open: Closable[] = [];
  #closing: Promise<void> | undefined;

  get started(): boolean {
    return this.#closing !== undefined;
  }

  add<Thing extends Closable>(thing: Thing): Thing {
    this.#open.push(thing);
    return thing;
  }

  /** It can be called again, for what was still being opened the first time. One failure does not stop the rest. */
  run(): Promise<void> {
    this.#closing = (this.#closing ?? Promise.resolve()).then(async () => {
      for (let thing = this.#open.pop(); thing; thing = this.#open.pop()) {
        try {
          await thing.close();
        } catch (error) {
          console.error('Cleaning up failed:', error);
        }
      }
    });
    return this.#closing;
  }
}
