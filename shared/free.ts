/**
 * Gives back the memory of arrays that nothing will read again. The browser keeps what has come from its database or
 * the network, or has lived for a while, until a full garbage collection, and a sync goes through many MB a second.
 */
export function free(arrays: Uint8Array[]): void {
  for (const buffer of new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))) buffer.transfer(0);
}
