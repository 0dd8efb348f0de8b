/** Lets calls wait until some state, which its owner reports changes of, is as they need it. */
export class Changes {
  private readonly waiting = new Set<() => void>();

  notify(): void {
    [...this.waiting].forEach((wake) => wake());
  }

  /** Resolves when `isReady` holds or `performance.now()` reaches `deadline`; rejects on abort. */
  async until(isReady: () => boolean, deadline: number, signal: AbortSignal): Promise<void> {
    while (!isReady() && performance.now() < deadline) {
      signal.throwIfAborted();
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.waiting.delete(wake);
          signal.removeEventListener('abort', wake);
          resolve();
        };
        const timer = setTimeout(wake, deadline - performance.now());
        this.waiting.add(wake);
        signal.addEventListener('abort', wake);
      });
    }
  }
}
