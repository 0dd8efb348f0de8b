import { dropInvisible, trimBlankLines, type VisibleText } from './characters.ts';
import { unwrapSafeLinks } from './links.ts';

export function cleanPlainText(source: string): VisibleText {
  const { text, hiddenText } = dropInvisible(source.replace(/\r\n?|\f/g, '\n').replaceAll('\xa0', ' '));
  return { text: unwrapSafeLinks(trimBlankLines(text)), hiddenText };
}
