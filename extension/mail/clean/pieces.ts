/** So much text is cleaned between two pauses. */
export const PIECE_CHARS = 100_000;

/** A text in pieces, each but the first of which starts with `mark`. Nearly every mail is one piece. */
export function piecesOf(text: string, mark: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (let end; (end = text.indexOf(mark, start + PIECE_CHARS)) >= 0; start = end)
    pieces.push(text.slice(start, end));
  return [...pieces, text.slice(start)];
}
