/**
 * Finds the item that makes a batch fail. Batches are halved after each failure until that item is asked for alone,
 * and grow back after each success.
 */
export class BatchSize {
  private share = 1;

  get isReduced(): boolean {
    return this.share < 1;
  }

  /** How many items to ask for now, where `full` is the usual number. */
  of(full: number): number {
    return Math.max(1, Math.floor(full * this.share));
  }

  /** `failedShare` is the part of a full batch that failed, if that was less than was allowed. */
  halve(failedShare = 1): void {
    this.share = Math.min(this.share, failedShare) / 2;
  }

  grow(): void {
    this.share = Math.min(1, this.share * 2);
  }
}
