const PIECE_BYTES = 0x6000;

export function toBase64(bytes: Uint8Array): string {
  const pieces: string[] = [];
  // Each piece is a multiple of three bytes, so only the last has padding.
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    pieces.push(btoa(String.fromCharCode(...bytes.subarray(start, start + PIECE_BYTES))));
  }
  return pieces.join('');
}
