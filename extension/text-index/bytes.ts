const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Below this, a loop copies faster than `subarray` and `set`. */
const SHORT_COPY = 48;

/** Numbers are unsigned varints below 2³¹. */
export class ByteWriter {
  bytes = new Uint8Array(1024);
  length = 0;

  number(value: number): void {
    this.reserve(5);
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.bytes[this.length++] = rest | 0x80;
    this.bytes[this.length++] = rest;
  }

  /** Any whole number up to 2⁵¹ either side of 0. */
  signed(value: number): void {
    this.reserve(8);
    let rest = value < 0 ? -value * 2 - 1 : value * 2;
    for (; rest > 0x7f; rest = Math.floor(rest / 0x80)) this.bytes[this.length++] = (rest % 0x80) | 0x80;
    this.bytes[this.length++] = rest;
  }

  copy(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    if (end - start > SHORT_COPY) this.bytes.set(source.subarray(start, end), this.length);
    else for (let from = start, to = this.length; from < end;) this.bytes[to++] = source[from++] ?? 0;
    this.length += end - start;
  }

  append(other: ByteWriter): void {
    this.copy(other.bytes, 0, other.length);
  }

  text(value: string): void {
    const encoded = encoder.encode(value);
    this.number(encoded.length);
    this.copy(encoded, 0, encoded.length);
  }

  /** Returns a copy of what was written, and starts again. */
  take(): Uint8Array {
    const taken = this.bytes.slice(0, this.length);
    this.length = 0;
    return taken;
  }

  private reserve(more: number): void {
    if (this.length + more <= this.bytes.length) return;
    const larger = new Uint8Array(Math.max(this.bytes.length * 2, this.length + more));
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

export class ByteReader {
  constructor(
    public bytes: Uint8Array,
    public at = 0,
  ) {}

  number(): number {
    let byte = this.bytes[this.at++] ?? 0;
    let value = byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) {
      byte = this.bytes[this.at++] ?? 0;
      value |= (byte & 0x7f) << shift;
    }
    return value;
  }

  signed(): number {
    const first = this.bytes[this.at++] ?? 0;
    let size = (first & 0x7f) >>> 1;
    for (let byte = first, scale = 0x40; byte > 0x7f; scale *= 0x80) {
      byte = this.bytes[this.at++] ?? 0;
      size += (byte & 0x7f) * scale;
    }
    return first & 1 ? -size - 1 : size;
  }

  skipNumbers(count: number): void {
    const { bytes } = this;
    let { at } = this;
    for (let left = count; left > 0;) left -= ((bytes[at++] ?? 0) >>> 7) ^ 1;
    this.at = at;
  }

  text(): string {
    const length = this.number();
    this.at += length;
    return decoder.decode(this.bytes.subarray(this.at - length, this.at));
  }
}

export function joinBytes(pieces: Uint8Array[]): Uint8Array {
  if (pieces.length === 1 && pieces[0]) return pieces[0];
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
