/**
 * Large arrays that searches use again, since fresh memory costs more than the search that fills it. They are held
 * weakly, so an idle background gives them back.
 */
const spare: WeakRef<ArrayBuffer>[] = [];
const MOST_SPARE = 24;
/** A smaller buffer is cheap to make. */
const SMALLEST_BYTES = 16_384;

/** At least so many bytes, all 0. */
export function borrow(bytes: number): ArrayBuffer {
  if (bytes < SMALLEST_BYTES) return new ArrayBuffer(bytes);
  const size = 2 ** Math.ceil(Math.log2(bytes));
  const at = spare.findIndex((each) => each.deref()?.byteLength === size);
  const buffer = at < 0 ? undefined : spare.splice(at, 1)[0]?.deref();
  if (buffer) new Uint8Array(buffer).fill(0);
  return buffer ?? new ArrayBuffer(size);
}

/** Nothing may use the arrays afterwards. */
export function giveBack(...arrays: { buffer: ArrayBuffer }[]): void {
  for (const { buffer } of arrays)
    if (buffer.byteLength >= SMALLEST_BYTES) spare.unshift(new WeakRef(buffer));
  spare.length = Math.min(spare.length, MOST_SPARE);
}
