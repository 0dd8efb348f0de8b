/** The most that one result's text may hold. Characters are UTF-16 code units, and bytes are those of UTF-8. */
export interface ResultLimit {
  size: number;
  unit: 'characters' | 'bytes';
}

/** Under this limit, the headers of one message could leave no room for its text. */
export const SMALLEST_LIMIT = 8_000;

/** The space that a result, or a part of one, has as JSON. */
export class Room {
  readonly size: number;
  private readonly unit: ResultLimit['unit'];

  constructor({ size, unit }: ResultLimit) {
    this.size = size;
    this.unit = unit;
  }

  holdsText(text: string): boolean {
    return text.length <= this.size && this.lengthOf(text) <= this.size;
  }

  holds(value: object): boolean {
    return this.holdsText(JSON.stringify(value));
  }

  sizeOf(value: object): number {
    return this.lengthOf(JSON.stringify(value));
  }

  part(size: number): Room {
    return new Room({ size: Math.floor(size), unit: this.unit });
  }

  /** The largest number from `least` to `most` whose value fits, or `least` if none does. Values grow with the number. */
  largest(least: number, most: number, valueOf: (count: number) => object): number {
    let [low, high] = [least, most];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.holds(valueOf(middle))) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private lengthOf(text: string): number {
    return this.unit === 'bytes' ? new TextEncoder().encode(text).length : text.length;
  }
}

/** What a tool's `shrink` is given beside its result. */
export interface Fitting<Args, Result> {
  room: Room;
  args: Args;
  /** Runs the call again with these arguments changed. Only a tool that reads may. */
  again: (change: Partial<Args>) => Promise<Result>;
}
