/** The quotes that stay within a writer's new text, because answers stand between them. */
import { attributionEndingAt } from './attribution.ts';
import { isForwardDivider } from './dividers.ts';
import type { Lines } from './lines.ts';
import { PROMPT } from './phrases.ts';

/** A run of `>` lines that may be someone else's words. */
export interface InlineQuote {
  /** Where its attribution starts in the text, or else its first line. */
  from: number;
  /** Its attribution, if any, cannot be a sentence of the writer's. */
  isCertain: boolean;
  /** Its marked lines. */
  start: number;
  end: number;
  /** The lines before this one follow an attribution without a break. The others may still be the writer's. */
  attributedEnd: number;
}

function runEnd(lines: Lines, start: number): number {
  let end = start;
  for (let line = start; lines.isQuoted(line); line = lines.nextFilled(end)) end = line + 1;
  return end;
}

/** Whether the run is what the writer typed at an interpreter. Three levels of quoting begin in the same way. */
function isSession(lines: Lines, start: number, end: number, isAttributed: boolean): boolean {
  const first = lines.raw(start);
  if (!PROMPT.test(first)) return false;
  return !isAttributed || !first.startsWith('>>> ') || lines.raw(end - 1).startsWith('>>> ');
}

/**
 * People also set logs, commands and sayings behind `>`. So a run counts only in a reply or from an attribution on,
 * and not in a code block, in a forward, or after a colon with which the writer presents it.
 */
export function inlineQuotes(lines: Lines, isReply: boolean): InlineQuote[] {
  const quotes: InlineQuote[] = [];
  let isAttributed = false;
  let inCode = false;
  for (let line = lines.nextFilled(0); line < lines.count; line = lines.nextFilled(line + 1)) {
    if (!lines.isQuoted(line)) {
      const content = lines.content(line);
      if (content.startsWith('```') && !content.includes('```', 3)) inCode = !inCode;
      else if (!inCode && isForwardDivider(content)) break;
      continue;
    }
    const [start, end, above] = [line, runEnd(lines, line), lines.previousFilled(line)];
    line = end - 1;
    if (inCode) continue;
    const attribution = attributionEndingAt(lines, above);
    if (attribution && (isReply || attribution.isCertain)) {
      isAttributed = true;
      let attributedEnd = start;
      while (attribution.isCertain && lines.isQuoted(attributedEnd)) attributedEnd++;
      quotes.push({
        from: lines.offset(attribution.start) + attribution.column,
        isCertain: attribution.isCertain,
        start,
        end,
        attributedEnd,
      });
    } else if (
      (isReply || isAttributed) &&
      !/[:：]$/.test(lines.content(above)) &&
      !isForwardDivider(lines.content(start)) &&
      !isSession(lines, start, end, isAttributed)
    ) {
      quotes.push({ from: lines.offset(start), isCertain: true, start, end, attributedEnd: start });
    }
  }
  return quotes;
}
