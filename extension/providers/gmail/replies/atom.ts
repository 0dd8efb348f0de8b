/** The feed of unread mail. Each entry also has a snippet, which is never read. */
import { Parser } from 'htmlparser2';
import type { WireAddress } from './records.ts';

export interface FeedEntry {
  hexId: string;
  subject: string;
  from: WireAddress;
}

const READ = ['title', 'name', 'email'];

/** An entry without an id is left out. */
export function parseAtom(xml: string): FeedEntry[] {
  const entries: Record<string, string>[] = [];
  let field = '';
  const parser = new Parser(
    {
      onopentag(tag, { href = '' }) {
        field = tag;
        if (tag === 'entry') entries.push({});
        const entry = entries.at(-1);
        const hexId = /[?&]message_id=([0-9a-f]{1,16})(?:&|$)/.exec(href)?.[1];
        if (entry && tag === 'link' && hexId) entry.hexId = hexId;
      },
      ontext(text) {
        const entry = entries.at(-1);
        if (entry && READ.includes(field)) entry[field] = (entry[field] ?? '') + text;
      },
      onclosetag: () => void (field = ''),
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return entries.flatMap(({ hexId, title = '', name = null, email = '' }) =>
    hexId ? { hexId, subject: title, from: { address: email, name } } : [],
  );
}
