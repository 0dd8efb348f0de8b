import { maskCodes } from './codes.ts';
import { maskLinks } from './links.ts';

interface Masked {
  text: string;
  redacted: boolean;
}

const CONTEXT_CHARS = 300;
/** Masking a long link brings the words around it closer, which can show a further secret. */
const MAX_ROUNDS = 4;

/**
 * Replaces one-time codes and links that open an account. `context` is text that comes before, such as a body's
 * subject: it is read for cues, and is not part of the result.
 */
export function maskSecrets(text: string, context = ''): Masked {
  const cues = context.slice(-CONTEXT_CHARS);
  let current = text;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const masked = maskCodes(maskLinks(current, cues), cues);
    if (masked === current) break;
    current = masked;
  }
  return { text: current, redacted: current !== text };
}
