import type { SyncTrust } from '../../../shared/account.ts';
import { ToolError } from '../../../shared/errors.ts';
import type { SearchArgs } from '../../../shared/tools/index.ts';
import { Field } from '../../search/documents.ts';
import { Evaluation } from '../../search/evaluate.ts';
import { checkFolders } from '../../search/folders.ts';
import { comparePlaces, firstHits, type Hit, type Ordering } from '../../search/order.ts';
import { conditionsOf } from '../../search/query/arguments.ts';
import { filtersOf, rankedWords, type Query } from '../../search/query/query.ts';
import { snippetMaker, type Sought } from '../../search/snippet.ts';
import type { TextIndex } from '../../search/text-index.ts';
import type { ContentView, HeaderView } from '../../store/views.ts';
import type { Answer } from '../context.ts';
import { countsBy } from './counts.ts';
import { readCursor, searchName, writeCursor } from './cursor.ts';
import { contentRows, headerRows, type Row } from './rows.ts';
import { warningsOf } from './warnings.ts';

/** All in which the two tools differ. */
interface Reach<View extends HeaderView> {
  content: boolean;
  contentIndex: (view: View) => TextIndex | null;
  rows: (view: View, hits: Hit[], sought: Sought[]) => Promise<Row[]>;
}

export function searchEmails(views: ContentView[], args: SearchArgs, trust: SyncTrust[]): Promise<Answer> {
  return search(views, args, trust, {
    content: true,
    contentIndex: (view) => (view.mode === 'full' ? view.contentIndex : null),
    rows: (view, hits, sought) => contentRows(view, hits, snippetMaker(sought)),
  });
}

export function searchEmailsMetadata(
  views: HeaderView[],
  args: SearchArgs,
  trust: SyncTrust[],
): Promise<Answer> {
  return search(views, args, trust, { content: false, contentIndex: () => null, rows: headerRows });
}

async function search<View extends HeaderView>(
  views: View[],
  args: SearchArgs,
  trust: SyncTrust[],
  reach: Reach<View>,
): Promise<Answer> {
  const { content } = reach;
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
    contentIndex: reach.contentIndex(view),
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
    rowsInOrder(views, page, (view, own) => reach.rows(view, own, sought)),
    args.count_by && countsBy(args.count_by, accounts),
  ]);
  const after = hits.length > page.length ? page.at(-1) : undefined;
  const firstLateKeys = Object.fromEntries(
    accounts.map(({ view, firstLateKey }) => [view.tag, firstLateKey]),
  );
  const filters = filtersOf(query).map(({ filter }) => filter);
  const discarded = sum(accounts.map((account) => account.discarded));
  const value = {
    sync_trust: trust,
    total: sum(accounts.map(({ keys }) => keys.length)),
    total_threads: sum(accounts.map(({ threads }) => threads)),
    ...(discarded > 0 && { more_in_spam_or_trash: discarded }),
    next_cursor: after ? writeCursor(name, { now, after, rarities, firstLateKeys }) : null,
    warnings: [...syntaxWarnings, ...accounts.flatMap((account) => warningsOf(filters, account))],
    ...counts,
    results,
  };
  return { value, messageIds: results.map(({ id }) => id) };
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** Each account's rows are read in one go. */
async function rowsInOrder<View extends HeaderView>(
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
