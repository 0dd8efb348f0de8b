/** Blocks of bytes are stored with a CRC-32 at their end, since a damaged one could be read as other numbers. */
import CRC32 from 'crc-32';

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function withChecksum(bytes: Uint8Array): Uint8Array {
  const stored = new Uint8Array(bytes.length + 4);
  stored.set(bytes);
  viewOf(stored).setInt32(bytes.length, CRC32.buf(bytes), true);
  return stored;
}

/** The block without its checksum, or undefined if it is missing or damaged. */
export function checked(stored: unknown): Uint8Array | undefined {
  if (!ArrayBuffer.isView(stored) || stored.byteLength <= 4) return undefined;
  const whole = stored as Uint8Array;
  const bytes = whole.subarray(0, -4);
  return viewOf(whole).getInt32(bytes.length, true) === CRC32.buf(bytes) ? bytes : undefined;
}
