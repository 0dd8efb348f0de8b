/** A sync makes about six times as much long-lived garbage as it downloads. */
const BYTES_BETWEEN_COLLECTIONS = 6_000_000;
/** More than the engine lets its heap grow by. */
const PRESSURE_BYTES = 2 ** 28;

let downloaded = 0;

/**
 * Keeps the background small during a sync. On a busy computer, V8 lets garbage pile up to four times what is in use,
 * and a script cannot ask for a collection. Reserving a large buffer starts one. The buffer is never touched and is
 * given back at once, so it takes no memory.
 */
export function noteDownload(bytes: number): void {
  downloaded += bytes;
  if (downloaded < BYTES_BETWEEN_COLLECTIONS) return;
  downloaded = 0;
  try {
    new ArrayBuffer(PRESSURE_BYTES).transfer(0);
  } catch {
    // An engine that cannot reserve it has just collected, in the attempt to.
  }
}
