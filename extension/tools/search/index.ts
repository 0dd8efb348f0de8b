import { ToolError } from '../../../shared/errors.ts';
import type { SearchArgs } from '../../../shared/tools/index.ts';
import type { HeaderSearchRow, SearchResult } from '../../../shared/tools/results.ts';
import { Field } from '../../search/documents.ts';
import { Evaluation } from '../../search/evaluate.ts';
import { checkFolders } from '../../search/folders.ts';
import { comparePlaces, firstHits, type Hit, type Ordering } from '../../search/order.ts';
import { conditionsOf } from '../../search/query/arguments.ts';
import { filtersOf, rankedWords, type Query } from '../../search/query/query.ts';
import { snippetMaker, type Sought } from '../../search/snippet.ts';
import type { TextIndex } from '../../search/text-index.ts';
import type { ContentView, HeaderView } from '../../store/views.ts';
import type { HeaderContext, ToolContext, ToolOutput } from '../context.ts';
import { selectAccounts } from '../locate.ts';
import { readAll, type Mailbox, type Snapshot } from '../mailbox.ts';
import { countsBy } from './counts.ts';
import { readCursor, searchName, writeCursor } from './cursor.ts';
import { contentRows, headerRows } from './rows.ts';
import { warningsOf } from './warnings.ts';

/** All in which the two tools differ. */
interface SearchScope<View extends HeaderView, Row> {
  content: boolean;
  contentIndex: (view: View) => TextIndex | null;
  rows: (view: View, hits: Hit[], sought: Sought[]) => Promise<Row[]>;
}

export function searchEmails(
  args: SearchArgs,
  { mailboxes, abandoned }: ToolContext<Mailbox<ContentView>>,
): Promise<ToolOutput<'search_emails'>> {
  return readAll(selectAccounts(mailboxes, args.account), (snapshots) =>
    search(snapshots, args, abandoned, {
      content: true,
      contentIndex: (view) => (view.mode === 'full' ? view.contentIndex : null),
      rows: (view, hits, sought) => contentRows(view, hits, snippetMaker(sought)),
    }),
  );
}

export function searchEmailsMetadata(
  args: SearchArgs,
  { mailboxes, abandoned }: HeaderContext,
): Promise<ToolOutput<'search_emails_metadata'>> {
  return readAll(selectAccounts(mailboxes, args.account), (snapshots) =>
    search(snapshots, args, abandoned, { content: false, contentIndex: () => null, rows: headerRows }),
  );
}

async function search<View extends HeaderView, Row extends HeaderSearchRow>(
  snapshots: Snapshot<View>[],
  args: SearchArgs,
  abandoned: AbortSignal,
  scope: SearchScope<View, Row>,
): Promise<{ value: SearchResult<Row>; messageIds: string[] }> {
  abandoned.throwIfAborted();
  const views = snapshots.map(({ view }) => view);
  const trust = snapshots.map(({ trust }) => trust);
  const { content } = scope;
  const cursor = args.cursor ? readCursor(args.cursor) : null;
  const now = cursor?.now ?? Date.now();
  const syntaxWarnings = new Set<string>();
  const query = {
    kind: 'and',
    children: conditionsOf(args, { now, content, warnings: syntaxWarnings }),
  } satisfies Query;
  checkFolders(views, query);
  const ranked = rankedWords(query);
  const sort = args.sort ?? (ranked.length > 0 ? 'relevance' : 'newest');
  const name = searchName(args, sort, content);
  if (cursor && cursor.search !== name) {
    const hint = 'Repeat the tool and arguments that gave it. Only limit and count_by may change.';
    throw new ToolError('invalid_input', 'cursor: It belongs to another search.', hint);
  }

  const sources = views.map((view) => ({
    account: view,
    headerIndex: view.headerIndex,
    contentIndex: scope.contentIndex(view),
  }));
  const evaluation = new Evaluation(sources, ranked, cursor?.rarities ?? []);
  const matches = await evaluation.run(query.children);
  // One row more than the page tells whether there is a next one.
  const ordering: Ordering = {
    sort,
    group: args.group,
    now,
    after: cursor?.after ?? null,
    count: args.limit + 1,
  };
  const accounts = views.flatMap((view, i) => {
    const found = matches[i];
    if (!found) return [];
    const firstLateKey = cursor ? (cursor.firstLateKeys[view.tag] ?? 0) : (found.keys.at(-1) ?? -1) + 1;
    const unknownFields = trust[i]?.unknown_fields ?? [];
    return {
      view,
      content,
      unknownFields,
      firstLateKey,
      ...found,
      ...firstHits(view, found, ordering, firstLateKey),
    };
  });
  const hits = accounts.flatMap((account) => account.hits).sort(comparePlaces);
  const page = hits.slice(0, args.limit);

  const { rarities } = evaluation;
  const sought = ranked
    .flatMap(({ patterns }, i) => patterns.map((pattern) => ({ pattern, weight: rarities[i] ?? 1 })))
    .filter(({ pattern }) => pattern.fields.includes(Field.body));
  const [results, counts] = await Promise.all([
    rowsInOrder(views, page, (view, own) => scope.rows(view, own, sought)),
    args.count_by && countsBy(args.count_by, accounts),
  ]);
  const after = hits.length > page.length ? page.at(-1) : undefined;
  const firstLateKeys = Object.fromEntries(
    accounts.map(({ view, firstLateKey }) => [view.tag, firstLateKey]),
  );
  const filters = filtersOf(query).map(({ filter }) => filter);
  const discarded = sum(accounts.map((account) => account.discarded));
  const value: SearchResult<Row> = {
    sync_trust: trust,
    total: sum(accounts.map(({ keys }) => keys.length)),
    total_threads: sum(accounts.map(({ threads }) => threads)),
    more_in_spam_or_trash: discarded > 0 ? discarded : undefined,
    next_cursor: after ? writeCursor(name, { now, after, rarities, firstLateKeys }) : null,
    warnings: [...syntaxWarnings, ...accounts.flatMap((account) => warningsOf(filters, account))],
    ...counts,
    results,
  };
  return { value, messageIds: results.map(({ id }) => id) };
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Each account's rows are read in one go. */
async function rowsInOrder<View extends HeaderView, Row extends HeaderSearchRow>(
  views: View[],
  page: Hit[],
  read: (view: View, hits: Hit[]) => Promise<Row[]>,
): Promise<Row[]> {
  const rows = await Promise.all(
    views.map((view) =>
      read(
        view,
        page.filter(({ tag }) => tag === view.tag),
      ),
    ),
  );
  return page.flatMap(({ tag }) => rows[views.findIndex((view) => view.tag === tag)]?.shift() ?? []);
}
