import { atOnce, type Steps } from '../../../shared/time-slice.ts';
import type { BodyPart, RemoteBody } from '../model.ts';
import type { VisibleText } from './characters.ts';
import { convertHtml } from './html/to-text.ts';
import { cleaningPlainText } from './plain-text.ts';
import { splitBody } from './quotes/split.ts';

export { compactBody } from './compact.ts';
export { quotedWords, voicesOf } from './own-words.ts';
export { renderBody } from './render.ts';

interface BodyWithSubject extends RemoteBody {
  /** Tells a reply from a forward. */
  subject: string | null;
}

interface CleanedBody {
  /** Joined, they are the whole text: well-formed Unicode with LF line ends. None when there is no text. */
  parts: BodyPart[];
  hiddenText: boolean;
}

/** The text that a person would see in the HTML, as compact Markdown-like lines. */
export function htmlToText(html: string, css?: string): VisibleText {
  const { text, hiddenText } = atOnce(convertHtml(html, css));
  return { text, hiddenText };
}

/** The HTML is what the person sees, so the plain part counts only where the HTML has no words. */
function* visibleText({ html, text, css }: RemoteBody): Steps<VisibleText> {
  if (!html) return yield* cleaningPlainText(text ?? '');
  const rich = yield* convertHtml(html, css);
  if (rich.hasWords || !text) return rich;
  const plain = yield* cleaningPlainText(text);
  const texts = plain.text.includes(rich.text) ? [plain.text] : [plain.text, rich.text];
  return { text: texts.filter(Boolean).join('\n\n'), hiddenText: rich.hiddenText || plain.hiddenText };
}

export function* cleaning(body: BodyWithSubject): Steps<CleanedBody> {
  const { text, hiddenText } = yield* visibleText(body);
  yield;
  return { parts: splitBody(text, body.subject ?? ''), hiddenText };
}

export const cleanBody = (body: BodyWithSubject): CleanedBody => atOnce(cleaning(body));
