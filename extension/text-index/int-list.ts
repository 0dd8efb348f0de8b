import { borrow, giveBack } from './scratch.ts';

/** A list of 32-bit numbers that grows. `values` must be read anew after a `push`. */
export class IntList {
  values = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Int32Array(borrow(this.values.byteLength * 2));
      larger.set(this.values);
      giveBack(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}
