import { toBase64 } from '../../shared/base64.ts';
import { advance, countCodePoints } from '../../shared/code-points.ts';
import { ToolError } from '../../shared/errors.ts';

export interface TextRange {
  text: string;
  totalChars: number;
  nextOffset: number | null;
  /** Some of the whole lies before or after it. */
  isPart: boolean;
}

function bounded(
  totalChars: number,
  offset: number,
  maxChars: number | undefined,
  argument: string,
  textUpTo: (end: number) => string,
): TextRange {
  if (offset > totalChars) {
    const message = `${argument} ${offset} lies past the end of the text, which has ${totalChars} characters.`;
    throw new ToolError(
      'invalid_input',
      message,
      'Start at 0, and go on from the next offset in each result.',
    );
  }
  const end = Math.min(totalChars, offset + (maxChars ?? Infinity));
  return {
    text: textUpTo(end),
    totalChars,
    nextOffset: end < totalChars ? end : null,
    isPart: offset > 0 || end < totalChars,
  };
}

/** A range in code points. `argument` names the offset in the error for one past the end. */
export function rangeOf(
  whole: string,
  offset: number,
  maxChars: number | undefined,
  argument: string,
): TextRange {
  const totalChars = countCodePoints(whole);
  return bounded(totalChars, offset, maxChars, argument, (end) => {
    if (totalChars === whole.length) return whole.slice(offset, end);
    const from = advance(whole, 0, offset).index;
    return whole.slice(from, advance(whole, from, end - offset).index);
  });
}

/** A range of a file's base64. Only that much is encoded. */
export function base64RangeOf(bytes: Uint8Array, offset: number, maxChars: number): TextRange {
  return bounded(Math.ceil(bytes.length / 3) * 4, offset, maxChars, 'offset', (end) => {
    const group = Math.floor(offset / 4);
    return toBase64(bytes.subarray(group * 3, Math.ceil(end / 4) * 3)).slice(offset % 4, end - group * 4);
  });
}
