import { advance, countCodePoints } from '../../shared/code-points.ts';
import { ToolError } from '../../shared/errors.ts';

export interface TextRange {
  text: string;
  totalChars: number;
  nextOffset: number | null;
  /** Some of the whole lies before or after it. */
  isPart: boolean;
}

/** A range in code points. `argument` names the offset in the error for one past the end. */
export function rangeOf(
  whole: string,
  offset: number,
  maxChars: number | undefined,
  argument: string,
): TextRange {
  const totalChars = countCodePoints(whole);
  if (offset > totalChars) {
    const message = `${argument} ${offset} lies past the end of the text, which has ${totalChars} characters.`;
    throw new ToolError(
      'invalid_input',
      message,
      'Start at 0, and go on from the next offset in each result.',
    );
  }
  const end = Math.min(totalChars, offset + (maxChars ?? Infinity));
  const plain = totalChars === whole.length;
  const from = plain ? offset : advance(whole, 0, offset).index;
  const to = plain ? end : advance(whole, from, end - offset).index;
  return {
    text: whole.slice(from, to),
    totalChars,
    nextOffset: end < totalChars ? end : null,
    isPart: offset > 0 || end < totalChars,
  };
}
