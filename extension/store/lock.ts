/**
 * Many readers or one writer, served in the order of asking. Web Locks would do, but each request to them goes to
 * the browser's main process and takes about half a millisecond.
 */
export class ReadWriteLock {
  private readers = 0;
  private writing = false;
  private readonly waiting: { write: boolean; start: () => void }[] = [];

  async read<T>(work: () => Promise<T>): Promise<T> {
    await this.acquire(false);
    try {
      return await work();
    } finally {
      this.readers--;
      this.admit();
    }
  }

  async write<T>(work: () => Promise<T>): Promise<T> {
    await this.acquire(true);
    try {
      return await work();
    } finally {
      this.writing = false;
      this.admit();
    }
  }

  private acquire(write: boolean): Promise<void> {
    return new Promise((start) => {
      this.waiting.push({ write, start });
      this.admit();
    });
  }

  private admit(): void {
    for (let next = this.waiting[0]; next && !this.writing; next = this.waiting[0]) {
      if (next.write && this.readers > 0) return;
      if (next.write) this.writing = true;
      else this.readers++;
      this.waiting.shift();
      next.start();
    }
  }
}
