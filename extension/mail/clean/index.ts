import { Parser } from 'htmlparser2';
import type { BodyPart } from '../model.ts';

export { renderBody } from './render.ts';

export function htmlToText(html: string, css?: string): { text: string; hiddenText: boolean } {
  void css;
  let text = '';
  let skipped = 0;
  const isSkipped = (name: string): boolean => /^(?:style|script|title)$/.test(name);
  const parser = new Parser({
    onopentagname(name) {
      if (isSkipped(name)) skipped++;
      if (/^(?:br|p|div|tr|li|h\d)$/.test(name)) text += '\n';
    },
    onclosetag(name) {
      if (isSkipped(name)) skipped--;
    },
    ontext(data) {
      if (skipped === 0) text += data.replace(/\s+/g, ' ');
    },
  });
  parser.end(html);
  return { text: text.trim(), hiddenText: false };
}

export function cleanBody(body: {
  html: string | null;
  text: string | null;
  css?: string;
  subject: string | null;
}): { parts: BodyPart[]; hiddenText: boolean } {
  const text = htmlToText(body.html ?? '', body.css).text || (body.text ?? '').replace(/\r\n?/g, '\n');
  return { parts: text === '' ? [] : [{ kind: 'new', text }], hiddenText: false };
}
