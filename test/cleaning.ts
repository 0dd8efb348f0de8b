import { readFileSync } from 'node:fs';
import { cleanBody, renderBody } from '../extension/mail/clean/index.ts';
import { sharedData } from './shared-data.ts';
import { plainParts } from './webmail/gmail/plain-html.ts';
import { rewriteHtml } from './webmail/gmail/rewrite-html.ts';
import type { Mail } from './webmail/model/types.ts';
import { htmlBody } from './webmail/outlook/body.ts';

type Body = { html: string | null; text: string | null; css?: string };

const joined = (parts: [number, string][]) => parts.map(([, html]) => html).join('');

/** A body as its sender wrote it, and as each stand-in webmail serves it. */
export const FORMS: Record<string, (body: string, isHtml?: boolean) => Body> = {
  'as sent': (body, isHtml) => (isHtml ? { html: body, text: null } : { html: null, text: body }),
  'from Gmail': (body, isHtml) => {
    if (!isHtml) return { html: joined(plainParts(body)), text: null };
    const { parts, stylesheet } = rewriteHtml(body, { scope: '-42', inlineUrl: () => undefined });
    return { html: joined(parts), text: null, css: stylesheet };
  },
  'from Outlook': (body, isHtml) => ({
    html: htmlBody((isHtml ? { html: body } : { text: body }) as Mail),
    text: null,
  }),
};

/** What an agent reads by default. */
export const read = (body: Body, subject: string | null) =>
  renderBody(cleanBody({ ...body, subject }).parts, { includeQuoted: false });

/** Scores the public cases: one is right when it keeps every `keep` phrase and no `drop` phrase. */
export function scorePublicCases(form: (typeof FORMS)[string]) {
  const collapsed = (text: string) => text.replace(/\s+/g, ' ');
  const lines = readFileSync(sharedData('mail/cleaning.jsonl'), 'utf8').trim().split('\n');
  const lost: string[] = [];
  const left: string[] = [];
  for (const line of lines) {
    const { id, body, content_type, subject, keep, drop } = JSON.parse(line);
    const text = collapsed(read(form(body, content_type === 'text/html'), subject).text);
    const holds = (phrase: string) => text.includes(collapsed(phrase));
    if (!keep.every(holds)) lost.push(id);
    else if (drop.some(holds)) left.push(id);
  }
  return { cases: lines.length, right: lines.length - lost.length - left.length, lost, left };
}
