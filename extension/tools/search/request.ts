import { ToolError } from '../../../shared/errors.ts';
import type { SearchArgs } from '../../../shared/tools/index.ts';
import type { Conjunction } from '../../search/evaluate.ts';
import type { Ordering } from '../../search/order.ts';
import { nearConditions } from '../../search/query/about-filters.ts';
import { conditionsOf } from '../../search/query/arguments.ts';
import { descriptionsOf, filtersOf, rankedWords } from '../../search/query/query.ts';
import type { HeaderView } from '../../store/views.ts';
import { readAll, type Mailbox } from '../mailbox.ts';
import { sinceFilter } from './as-of.ts';
import { readCursor, searchName, type SearchCursor } from './cursor.ts';

const NEAR_ROWS = 5;

/** A call's arguments, read and checked. */
export interface SearchRequest {
  args: SearchArgs;
  query: Conjunction;
  sort: Ordering['sort'];
  now: number;
  cursor: SearchCursor | null;
  /** What a cursor knows the search by. */
  name: string;
  syntaxWarnings: Set<string>;
}

export async function requestOf(
  args: SearchArgs,
  content: boolean,
  mailboxes: Mailbox<HeaderView>[],
): Promise<SearchRequest> {
  const cursor = args.cursor ? readCursor(args.cursor) : null;
  const now = cursor?.now ?? Date.now();
  const syntaxWarnings = new Set<string>();
  const query: Conjunction = {
    kind: 'and',
    children: conditionsOf(args, { now, content, warnings: syntaxWarnings }),
  };
  const since = args.since?.trim();
  if (since) {
    const filters = filtersOf(query).map(({ filter }) => filter);
    const views = await readAll(mailboxes, (all) => Promise.resolve(all.map(({ view }) => view)));
    query.children.push(sinceFilter(since, views, filters, syntaxWarnings));
  }
  const isRanked = rankedWords(query).length + descriptionsOf(query).length > 0;
  const sort = args.sort ?? (isRanked ? 'relevance' : 'newest');
  const name = searchName(args, sort, content);
  if (cursor && cursor.search !== name) {
    const hint = 'Repeat the tool and arguments that gave it. Only limit and count_by may change.';
    throw new ToolError('invalid_input', 'cursor: It belongs to another search.', hint);
  }
  return { args, query, sort, now, cursor, name, syntaxWarnings };
}

/** The search that gives `near`. Null if there are no words to forgive. */
export function nearRequest(request: SearchRequest): SearchRequest | null {
  const children = nearConditions(request.query.children);
  const args = { ...request.args, limit: NEAR_ROWS, count_by: undefined };
  return children && { ...request, args, query: { kind: 'and', children }, sort: 'relevance', cursor: null };
}
