import { atOnce, type Steps } from '../../../shared/time-slice.ts';
import { dropInvisible, trimBlankLines, type VisibleText } from './characters.ts';
import { unwrapSafeLinks } from './links.ts';
import { piecesOf } from './pieces.ts';

export function* cleaningPlainText(source: string): Steps<VisibleText> {
  const pieces = piecesOf(source, '\n');
  let [cleaned, hiddenText] = ['', false];
  for (const [i, piece] of pieces.entries()) {
    // The LF of a CRLF at the end is the start of the next piece.
    const lines = i < pieces.length - 1 && piece.endsWith('\r') ? piece.slice(0, -1) : piece;
    const visible = dropInvisible(lines.replace(/\r\n?|\f/g, '\n').replaceAll('\xa0', ' '));
    cleaned += unwrapSafeLinks(visible.text);
    hiddenText ||= visible.hiddenText;
    yield;
  }
  return { text: trimBlankLines(cleaned), hiddenText };
}

export const cleanPlainText = (source: string): VisibleText => atOnce(cleaningPlainText(source));
