import { convert } from 'html-to-text';
import { cut, escapeHtml, memoText } from '../model/text.ts';
import type { Mail } from '../model/types.ts';

const HEAD = '<html><head>\r\n<meta http-equiv="Content-Type" content="text/html; charset=utf-8">';
const PLAIN_STYLE =
  '<meta name="Generator" content="Microsoft Exchange Server">\r\n<!-- converted from text -->\r\n' +
  '<style><!-- .EmailQuote { margin-left: 1pt; padding-left: 4pt; border-left: #800000 2px solid; } --></style>';

function plainToHtml(text: string): string {
  const lines = escapeHtml(text).replaceAll('  ', '&nbsp; ').replace(/\r?\n/g, '<br>\r\n');
  return `${HEAD}${PLAIN_STYLE}</head><body><font size="2"><span style="font-size:11pt;"><div class="PlainText">${lines}</div></span></font></body></html>`;
}

/** The sender's HTML is not filtered. */
export const htmlBody = memoText(({ html, text = '' }: Mail): string => {
  if (html === undefined) return plainToHtml(text);
  return /<(html|body)\b/i.test(html) ? html : `${HEAD}</head><body>${html}</body></html>`;
});

const textBody = memoText(({ html, text = '' }: Mail): string =>
  (html === undefined ? text : convert(html, { wordwrap: false, limits: { maxDepth: 500 } })).replace(
    /\r?\n/g,
    '\r\n',
  ),
);

export function bodyOf(mail: Mail, wanted: 'HTML' | 'Text' | 'Best', limit: number): object {
  const asText = wanted === 'Text' || (wanted === 'Best' && mail.html === undefined);
  const whole = asText ? textBody(mail) : htmlBody(mail);
  return { BodyType: asText ? 'Text' : 'HTML', Value: cut(whole, limit), IsTruncated: whole.length > limit };
}
