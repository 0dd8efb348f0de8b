import { searchLines } from './mail-text.ts';
import type { Options } from './options.ts';
import { withSession } from './session.ts';
import { print, printJson } from './terminal.ts';

interface SearchOptions extends Options {
  account?: string;
  limit?: string;
  cursor?: string;
}

export async function search(words: string[], options: SearchOptions): Promise<void> {
  // One dash excludes a word; two are a mistyped option.
  const unknown = words.find((word) => word.startsWith('--'));
  if (unknown) throw new Error(`Unknown option ${unknown}. See \`mailsill search --help\`.`);
  const { access, account = null, limit = null, cursor = null } = options;
  const tool = access === 'full' ? 'search_emails' : 'search_emails_metadata';
  const found = await withSession(options, (session) =>
    session.call(tool, { query: words.join(' '), account, limit, cursor }),
  );
  if (options.json) printJson(found);
  else print(...searchLines(found));
}
