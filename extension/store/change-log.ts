const MOST_ENTRIES = 50_000;

export interface LoggedChange {
  keys: number[];
  /** The threads that those messages were in, or are in now. */
  threads: number[];
}

/** What the last commits touched, so that a search that ran beside them has only that to look at again. */
export class ChangeLog {
  /** Rises with each change. */
  revision = 0;
  private changes: LoggedChange[] = [];
  private entries = 0;

  /** Null is a change that can bear on any message. */
  record(change: LoggedChange | null): void {
    this.revision++;
    if (change) {
      this.changes.push(change);
      this.entries += change.keys.length;
    } else [this.changes, this.entries] = [[], 0];
    while (this.entries > MOST_ENTRIES) this.entries -= this.changes.shift()?.keys.length ?? 0;
  }

  /** Null when anything may have changed. */
  since(revision: number): LoggedChange[] | null {
    const first = this.changes.length - (this.revision - revision);
    return first < 0 ? null : this.changes.slice(first);
  }
}
