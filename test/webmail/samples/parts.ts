import type { MailFields } from '../model/make-mail.ts';

/** Dates are fixed, so that the ids are the same on every run. `at('12-03 09:15')` */
export const at = (dayAndTime: string): string => `2026-${dayAndTime.replace(' ', 'T')}:00Z`;

export type Sample = MailFields & { from: string; subject: string; date: string; text: string };

/** Each later message answers the one before, and quotes it in the way of that mail program. */
export function thread(
  style: 'gmail' | 'outlook',
  first: Sample,
  ...answers: Omit<Sample, 'subject'>[]
): Sample[] {
  const idOf = (index: number): string => `${Date.parse(first.date).toString(36)}.${index}@mail.example.org`;
  const messages: Sample[] = [{ ...first, messageId: idOf(0) }];
  for (const answer of answers) {
    const { from, date, text, subject, messageId } = messages.at(-1) ?? first;
    const when = new Date(date).toUTCString().slice(0, -7);
    const quote =
      style === 'gmail'
        ? `On ${when}, ${from} wrote:\n${text.replace(/^/gm, '> ')}`
        : `${'_'.repeat(32)}\nFrom: ${from}\nSent: ${when}\nTo: ${answer.from}\nSubject: ${subject}\n\n${text}`;
    messages.push({
      to: from,
      ...answer,
      subject: `${style === 'gmail' ? 'Re' : 'RE'}: ${first.subject}`,
      text: `${answer.text}\n\n${quote}`,
      messageId: idOf(messages.length),
      inReplyTo: messageId,
      references: messages.map((_, index) => idOf(index)),
    });
  }
  return messages;
}

/** Nested tables, a stylesheet, a hidden preview line and a tracking pixel, as bulk mail has. */
export function newsletter(title: string, preview: string, stories: Record<string, string>): string {
  const rows = Object.entries(stories).map(
    ([heading, text], index) =>
      `<tr><td class="story"><h2>${heading}</h2><p>${text}</p>` +
      `<a href="https://news.example.org/story/${index + 1}?utm_source=mail">Read on</a></td></tr>`,
  );
  return (
    `<html><head><title>${title}</title><style>.story{padding:16px;font-family:Georgia}.preview{display:none}</style></head>` +
    `<body><div class="preview">${preview}</div><table width="100%"><tr><td align="center"><table width="600">` +
    `<tr><td><h1>${title}</h1></td></tr>${rows.join('')}` +
    '<tr><td style="font-size:11px"><a href="https://news.example.org/leave">Unsubscribe</a></td></tr></table></td></tr></table>' +
    '<img src="https://news.example.org/open.gif" width="1" height="1" alt=""></body></html>'
  );
}

/** A one-page PDF of ASCII lines. */
export function pdf(lines: string[]): string {
  const page = `BT /F1 12 Tf 72 760 Td 18 TL ${lines.map((line) => `(${line.replace(/[()\\]/g, '\\$&')}) '`).join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${page.length} >>\nstream\n${page}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let file = '%PDF-1.4\n';
  let table = '0000000000 65535 f \n';
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  return `${file}xref\n0 ${size}\n${table}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}
