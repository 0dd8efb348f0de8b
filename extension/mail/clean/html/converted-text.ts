import type { Steps } from '../../../../shared/time-slice.ts';
import { labelShowsTarget, linkTarget } from '../links.ts';
import { piecesOf } from '../pieces.ts';

/** What Exchange or Gmail puts before plain text. None of it can show or hide anything. */
const WRAPPER =
  /^(?:(?:\s|<\/?(?:html|head|body)>|<meta [^<>]*>|<!--[\w ]*-->|<style><!-- \.EmailQuote \{[^{}<]*\} --><\/style>|<font size="2">|<span style="font-size:1\dpt;?">){0,40}<div class="PlainText">|<div(?: dir="\w+")?>)/;
const WRAPPER_END = /(?:<\/(?:div|span|font|body|html)>\s{0,2}){1,6}$/;
const LONGEST_WRAPPER = 1000;

/** Markup that a conversion does not make, or a line end that is not a line break. */
const OTHER_MARKUP = /<(?!w?br>|a href="|\/a>)|\n(?<!<br>\r?\n)/;
const LINK =
  /<a href="([^"<>]*)"(?: (?:rel|target|data-saferedirecturl|originalsrc|shash)="[^"<>]*"){0,5}>([^<]*)<\/a>/g;
const OTHER_ENTITY = /&(?!(?:amp|lt|gt|quot|nbsp|#39);)/;

const unescaped = (text: string): string =>
  text
    .replaceAll('&gt;', '>')
    .replaceAll('&lt;', '<')
    .replaceAll('&quot;', '"')
    .replaceAll('&#39;', "'")
    .replaceAll('&nbsp;', ' ')
    .replaceAll('&amp;', '&');

/**
 * The plain text that a webmail turned into this HTML, or null if it is other HTML. Undoing the conversion
 * keeps tabs and spaces that a browser would collapse, and is much quicker than laying the markup out.
 */
export function* convertedText(html: string): Steps<string | null> {
  const start = WRAPPER.exec(html.slice(0, LONGEST_WRAPPER))?.[0].length ?? 0;
  const end = html.length - (WRAPPER_END.exec(html.slice(-100))?.[0].length ?? 0);
  let text = '';
  for (const piece of piecesOf(html.slice(start, end), '<br>')) {
    const lines = plainLines(piece);
    if (lines === null) return null;
    text += lines;
    yield;
  }
  return text;
}

function plainLines(body: string): string | null {
  if (OTHER_MARKUP.test(body) || OTHER_ENTITY.test(body)) return null;

  const text = body
    .replaceAll('<wbr>', '')
    .replace(LINK, (link, href: string, label: string) => {
      if (href === label || href === `mailto:${label}`) return label;
      const target = linkTarget(unescaped(href));
      return target === null || labelShowsTarget(unescaped(label), target) ? label : link;
    })
    .replace(/<br>(?:\r?\n)?/g, '\n');
  return text.includes('<') ? null : unescaped(text);
}
