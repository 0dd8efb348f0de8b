import { isBetweenArrows } from './phrases.ts';

/** No attribution, header or signature line is longer, so no pattern ever runs on more than this. */
const LONGEST_LINE = 1000;

const MAX_MARK_INDENT = 3;
const DIRECTION_MARKS = /[\u200e\u200f\u202a-\u202c\u2066-\u2069]/g;

/** A text by line numbers. It keeps offsets only, since a body can have millions of lines. */
export class Lines {
  readonly count: number;
  private readonly starts: Uint32Array;
  private readonly quoted: Uint8Array;
  private readonly hasDirectionMarks: boolean;
  /** Several rules ask for the same line in turn, so the last answer is kept. */
  private lastLine = -1;
  private lastContent = '';

  /** A `>` marks a quote if at most `markIndent` spaces stand before it. */
  constructor(
    readonly text: string,
    private readonly markIndent = MAX_MARK_INDENT,
  ) {
    this.hasDirectionMarks = text.search(DIRECTION_MARKS) >= 0;
    let count = 1;
    for (let at = -1; (at = text.indexOf('\n', at + 1)) >= 0;) count++;
    this.count = count;
    this.starts = new Uint32Array(count + 1);
    for (let line = 1, at = -1; line < count; line++) {
      at = text.indexOf('\n', at + 1);
      this.starts[line] = at + 1;
    }
    this.starts[count] = text.length + 1;
    this.quoted = new Uint8Array(count);
    for (let line = 0; line < count; line++) this.quoted[line] = Number(this.hasQuoteMark(line));
  }

  /** Where a line starts; past the last line, where the text ends. */
  offset(line: number): number {
    return Math.min(this.starts[line] ?? Infinity, this.text.length);
  }

  length(line: number): number {
    return line < 0 || line >= this.count ? 0 : (this.starts[line + 1] ?? 0) - 1 - this.offset(line);
  }

  /** The line as written, cut to `LONGEST_LINE`. */
  raw(line: number): string {
    const start = this.offset(line);
    return this.text.slice(start, start + Math.min(this.length(line), LONGEST_LINE));
  }

  /** The line without its quote marks, direction marks and the white space around it. */
  content(line: number): string {
    if (line === this.lastLine) return this.lastContent;
    const raw = this.hasDirectionMarks ? this.raw(line).replace(DIRECTION_MARKS, '') : this.raw(line);
    this.lastLine = line;
    this.lastContent = (this.isQuoted(line) ? raw.replace(/^[>\s]+/, '') : raw).trim();
    return this.lastContent;
  }

  isQuoted(line: number): boolean {
    return this.quoted[line] === 1;
  }

  isBlank(line: number): boolean {
    const length = this.length(line);
    if (length === 0) return true;
    const first = this.text.charCodeAt(this.offset(line));
    const startsWithInk = first > 0x20 && first < 0x7f;
    return !startsWithInk && length < LONGEST_LINE && this.raw(line).trim() === '';
  }

  /** The first line from this one on that is not blank, or `count`. */
  nextFilled(line: number): number {
    while (line < this.count && this.isBlank(line)) line++;
    return line;
  }

  /** The last line before this one that is not blank, or -1. */
  previousFilled(line: number): number {
    do line--;
    while (line >= 0 && this.isBlank(line));
    return line;
  }

  private hasQuoteMark(line: number): boolean {
    let at = this.offset(line);
    const limit = at + this.markIndent;
    while (at < limit && (this.text[at] === ' ' || this.text[at] === '\t')) at++;
    if (this.text[at] !== '>') return false;
    if (this.text.startsWith('>>> ', at) && !this.isQuoted(line - 1) && isBetweenArrows(this.raw(line)))
      return false;
    // `>From` is how a mailbox file escapes a line of the writer's own.
    if (this.text.startsWith('From ', at + 1)) return this.isQuoted(line - 1);
    // The `>` may close an address that was wrapped.
    return this.isQuoted(line - 1) || !/<[^\s<>]{3,200}$/.test(this.raw(line - 1).slice(-200));
  }
}
