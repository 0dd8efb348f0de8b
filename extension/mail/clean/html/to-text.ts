import type { Steps } from '../../../../shared/time-slice.ts';
import { HAS_WORDS, trimBlankLines, type VisibleText } from '../characters.ts';
import { unwrapSafeLinks } from '../links.ts';
import { cleaningPlainText } from '../plain-text.ts';
import { convertedText } from './converted-text.ts';
import { Converter, ROOT } from './converter.ts';
import { Sheet } from './sheet.ts';
import { walk } from './walk.ts';

interface HtmlText extends VisibleText {
  /** False when the text holds no more than descriptions of pictures and targets of links. */
  hasWords: boolean;
}

export function* convertHtml(html: string, css = ''): Steps<HtmlText> {
  const plain = css === '' ? yield* convertedText(html) : null;
  if (plain !== null) {
    const { text, hiddenText } = yield* cleaningPlainText(plain);
    return { text, hiddenText, hasWords: HAS_WORDS.test(text) };
  }

  const sheet = new Sheet();
  if (css !== '') sheet.add(css);
  let converter = new Converter(sheet, false);
  yield* walk(html, converter, ROOT);
  if (converter.hasLateRules) {
    converter = new Converter(sheet, true);
    yield* walk(html, converter, ROOT);
  }
  const { writer, hiddenText, hasWords } = converter;
  return { text: unwrapSafeLinks(trimBlankLines(writer.finish())), hiddenText, hasWords };
}
