import { trimBlankLines, type VisibleText } from '../characters.ts';
import { unwrapSafeLinks } from '../links.ts';
import { Converter, ROOT } from './converter.ts';
import { Sheet } from './sheet.ts';
import { walk } from './walk.ts';

export interface HtmlText extends VisibleText {
  /** False when the text holds no more than descriptions of pictures and targets of links. */
  hasWords: boolean;
}

const OUTLOOK_PLAIN_TEXT = '<div class="PlainText">';
const NOT_FROM_PLAIN_TEXT = /<(?!w?br>|a |\/(?:a|div|span|font|body|html)>)|\n(?<!(?:<br>|<\/\w{3,4}>)\r?\n)/;

/**
 * Whether a webmail made this HTML from plain text: it has only line breaks and links, and its source breaks
 * only where the text does. Its tabs and spaces are then the writer's own.
 */
function isConvertedText(html: string): boolean {
  const wrapper = html.slice(0, 1000).indexOf(OUTLOOK_PLAIN_TEXT);
  const start =
    wrapper >= 0 ? wrapper + OUTLOOK_PLAIN_TEXT.length : (/^<div[^>]{0,100}>/.exec(html)?.[0].length ?? 0);
  return !NOT_FROM_PLAIN_TEXT.test(html.slice(start));
}

export function convertHtml(source: string, css = ''): HtmlText {
  const preformatted = isConvertedText(source);
  const html = preformatted ? source.replace(/\r?\n/g, '') : source;
  const root = { ...ROOT, preformatted };
  const sheet = new Sheet();
  if (css !== '') sheet.add(css);
  let converter = new Converter(sheet, false);
  walk(html, converter, root);
  if (converter.hasLateRules) {
    converter = new Converter(sheet, true);
    walk(html, converter, root);
  }
  const { writer, hiddenText, hasWords } = converter;
  return { text: unwrapSafeLinks(trimBlankLines(writer.finish())), hiddenText, hasWords };
}
