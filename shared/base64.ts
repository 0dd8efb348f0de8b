const PIECE_BYTES = 0x6000;

export function toBase64(bytes: Uint8Array): string {
  const pieces: string[] = [];
  // Each piece is a multiple of three bytes, so only the last has padding.
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    pieces.push(btoa(String.fromCharCode(...bytes.subarray(start, start + PIECE_BYTES))));
  }
  return pieces.join('');
}

/** Throws on text that is not base64. `Uint8Array.fromBase64` is newer than the oldest browsers we support. */
export function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
