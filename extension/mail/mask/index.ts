import { atOnce, type Steps } from '../../../shared/time-slice.ts';
import { maskCodes } from './codes.ts';
import { maskLinks } from './links.ts';
import { nextBreak } from './passages.ts';

interface Masked {
  text: string;
  redacted: boolean;
}

const CONTEXT_CHARS = 300;
/** Masking a long link brings the words around it closer, which can show a further secret. */
const MAX_ROUNDS = 4;
/** A long text is masked a piece at a time. The end of each is read again with the next, well past any cue's reach. */
const PIECE_CHARS = 100_000;
const OVERLAP_CHARS = 2000;

/**
 * Replaces one-time codes and links that open an account. `context` is text that comes before, such as a body's
 * subject: it is read for cues, and is not part of the result.
 */
export const maskSecrets = (text: string, context = ''): Masked => atOnce(masking(text, context));

/** The same in steps. What is masked is added to `secrets`. */
export function* masking(text: string, context = '', secrets = new Set<string>()): Steps<Masked> {
  const links = new Set<string>();
  const pieces: string[] = [];
  let overlap = '';
  for (let start = 0, end; start < text.length; start = end) {
    end = nextBreak(text, start + PIECE_CHARS);
    const cues = start === 0 ? context.slice(-CONTEXT_CHARS) : '';
    const masked = maskPiece(overlap + text.slice(start, end), cues, links, secrets);
    const cut = end === text.length ? masked.length : nextBreak(masked, masked.length - OVERLAP_CHARS);
    pieces.push(masked.slice(0, cut));
    overlap = masked.slice(cut);
    yield;
  }
  // A link may also stand in a piece before the one that says what it is.
  for (let i = 0; links.size > 0 && i < pieces.length - 1; i++) {
    pieces[i] = maskLinks(pieces[i] ?? '', '', links);
    yield;
  }
  for (const link of links) secrets.add(link);
  return secrets.size === 0 ? { text, redacted: false } : changed(text, pieces.join(''));
}

const changed = (before: string, text: string): Masked => ({ text, redacted: text !== before });

function maskPiece(text: string, cues: string, links: Set<string>, codes: Set<string>): string {
  let current = text;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const masked = maskCodes(maskLinks(current, cues, links), cues, codes);
    if (masked === current) break;
    current = masked;
  }
  return current;
}
