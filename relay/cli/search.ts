import { formatCount } from '../../shared/counts.ts';
import { searchLines } from './mail-text.ts';
import type { Options } from './options.ts';
import { withSession } from './session.ts';
import { print, printJson } from './terminal.ts';

interface SearchOptions extends Options {
  about?: string;
  account?: string;
  limit?: string;
  cursor?: string;
  unread?: true;
  page?: number;
}

export async function search(words: string[], options: SearchOptions): Promise<void> {
  // One dash excludes a word; two are a mistyped option.
  const unknown = words.find((word) => word.startsWith('--'));
  if (unknown) throw new Error(`Unknown option ${unknown}. See \`mailsill search --help\`.`);
  const {
    access,
    about = null,
    account = null,
    limit = null,
    cursor = null,
    unread = null,
    page = 1,
  } = options;
  const tool = access === 'full' ? 'search_emails' : 'search_emails_metadata';
  const found = await withSession(options, async (session) => {
    const args = { query: words.join(' '), about, account, limit, is_unread: unread };
    let result = await session.call(tool, { ...args, cursor });
    for (let shown = 1; shown < page; shown++) {
      if (!result.next_cursor)
        throw new Error(`There is no page ${page}: this search has ${formatCount(shown, 'page')}.`);
      result = await session.call(tool, { ...args, cursor: result.next_cursor });
    }
    return result;
  });
  if (options.json) printJson(found);
  else print(...searchLines(found, page));
}
