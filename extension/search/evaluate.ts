import { ToolError } from '../../shared/errors.ts';
import { TimeSlice } from '../../shared/time-slice.ts';
import { Field } from './documents.ts';
import { foldersLeftOut, foldersNamed } from './folders.ts';
import * as masks from './masks.ts';
import type { Mask } from './masks.ts';
import { filtersOf, readsContent, type Filter, type Query, type TextFilter } from './query/query.ts';
import { addressPattern } from './query/text-filters.ts';
import { rarity } from './ranking.ts';
import type { Pattern } from './segments/match.ts';
import { Flag, type AccountFacts } from './source.ts';
import type { TextIndex } from './text-index.ts';

const FILTERS_AT_ONCE = 3;
const TIME_LIMIT_MS = 30_000;

interface Searchable {
  account: AccountFacts;
  headerIndex: TextIndex;
  /** Null where content is out of reach: for the metadata tool, and for an account in metadata mode. */
  contentIndex: TextIndex | null;
}

export interface Matches {
  /** Rising. */
  keys: Uint32Array;
  /** By key, before recency. Empty when no word is ranked. */
  scores: Uint32Array;
  /** The messages that meet every condition but those that read content. */
  candidates: Mask;
  /** Matches that were left out for lying in spam or trash. */
  discarded: number;
}

/** One search, a filter at a time over all its accounts, so that a word has one rarity in them all. */
export class Evaluation {
  /** Of each ranked word. */
  readonly rarities: number[];
  private readonly visible: Mask[];
  private readonly scores: Uint32Array[];
  private readonly slice = new TimeSlice();
  private readonly deadline = performance.now() + TIME_LIMIT_MS;

  /** `rarities` are those of the first page, or none. */
  constructor(
    private readonly sources: Searchable[],
    private readonly ranked: TextFilter[],
    rarities: number[],
  ) {
    this.rarities = [...rarities];
    this.visible = sources.map(({ account }) => masks.withFlag(account.columns, Flag.visible, true));
    this.scores = this.visible.map(({ length }) => new Uint32Array(ranked.length > 0 ? length : 0));
  }

  /** For each account in turn. */
  async run(conditions: Query[]): Promise<Matches[]> {
    const onContent = conditions.filter((query) =>
      filtersOf(query).some(({ filter }) => readsContent(filter)),
    );
    const others = conditions.filter((query) => !onContent.includes(query));
    const candidates = await this.narrow(this.visible, others);
    const matching = await this.narrow(candidates, onContent);
    return this.sources.map(({ account }, i) => {
      const [mask = new Uint8Array(), inScope = new Uint8Array()] = [matching[i], candidates[i]];
      const leftOut = foldersLeftOut(account.folders, { kind: 'and', children: conditions });
      const kept = masks.invert(masks.inFolders(account.columns, leftOut));
      const anywhere = masks.countOf(mask);
      masks.intersect(mask, kept);
      masks.intersect(inScope, kept);
      const keys = masks.keysOf(mask);
      return {
        keys,
        scores: this.scores[i] ?? new Uint32Array(),
        candidates: inScope,
        discarded: anywhere - keys.length,
      };
    });
  }

  private narrow(start: Mask[], queries: Query[]): Promise<Mask[]> {
    return this.combine(
      start.map((mask) => mask.slice()),
      queries,
      masks.intersect,
    );
  }

  private async combine(result: Mask[], queries: Query[], join: typeof masks.unite): Promise<Mask[]> {
    // A few words are looked up together, so that one's pages are read while another's are searched.
    const step = queries.some((query) => filtersOf(query).length > 1) ? 1 : FILTERS_AT_ONCE;
    for (let first = 0; first < queries.length; first += step) {
      const group = await Promise.all(queries.slice(first, first + step).map((query) => this.masksOf(query)));
      for (const next of group) result.forEach((mask, i) => join(mask, next[i] ?? mask));
    }
    return result;
  }

  private async masksOf(query: Query): Promise<Mask[]> {
    if (this.slice.isOver) await this.slice.giveWay();
    if (performance.now() > this.deadline) {
      throw new ToolError('timeout', 'The search took too long.', 'Use fewer words, or longer prefixes.');
    }
    if (query.kind === 'not') return (await this.masksOf(query.child)).map(masks.invert);
    if ('children' in query) {
      if (query.kind === 'and') return this.narrow(this.visible, query.children);
      return this.combine(
        this.visible.map(({ length }) => masks.emptyMask(length)),
        query.children,
        masks.unite,
      );
    }
    if (query.kind !== 'text') return Promise.all(this.sources.map((source) => filterMask(source, query)));
    const impacts = await Promise.all(this.sources.map((source) => impactsOf(source, query.patterns)));
    const found = impacts.map(masks.withImpact);
    const place = this.ranked.indexOf(query);
    if (place >= 0) {
      const weight = (this.rarities[place] ??= rarity(total(found), total(this.visible)));
      this.scores.forEach((scores, i) => addScores(scores, impacts[i] ?? scores, weight));
    }
    return found;
  }
}

const total = (all: Mask[]): number => all.reduce((sum, mask) => sum + masks.countOf(mask), 0);

function addScores(scores: Uint32Array, impacts: Uint32Array, weight: number): void {
  for (let key = 0; key < impacts.length; key++)
    scores[key] = (scores[key] ?? 0) + (impacts[key] ?? 0) * weight;
}

async function impactsOf(
  { account, headerIndex, contentIndex }: Searchable,
  patterns: Pattern[],
): Promise<Uint32Array> {
  const impacts = new Uint32Array(account.columns.count);
  const match = async (index: TextIndex | null, pattern: Pattern, fields: Field[]): Promise<void> => {
    if (fields.length > 0) await index?.match({ ...pattern, fields }, impacts);
  };
  await Promise.all(
    patterns.flatMap((pattern) => [
      match(
        headerIndex,
        pattern,
        pattern.fields.filter((field) => field < Field.body),
      ),
      match(
        contentIndex,
        pattern,
        pattern.fields.filter((field) => field >= Field.body),
      ),
    ]),
  );
  return impacts;
}

async function filterMask(source: Searchable, filter: Exclude<Filter, TextFilter>): Promise<Mask> {
  const { account } = source;
  const { columns, folders } = account;
  switch (filter.kind) {
    case 'me': {
      if (filter.role === 'from') return masks.fromMe(account);
      const patterns = (await account.ownAddresses()).map((address) => addressPattern(filter.role, address));
      return masks.withImpact(await impactsOf(source, patterns));
    }
    case 'folder':
      return masks.inFolders(columns, foldersNamed(folders, filter.name));
    case 'anywhere':
      return masks.emptyMask(columns.count).fill(1);
    case 'category':
      return filter.category === 'primary'
        ? masks.invert(
            masks.inFolders(
              columns,
              folders.filter(({ category }) => category !== undefined),
            ),
          )
        : masks.inFolders(
            columns,
            folders.filter(({ category }) => category === filter.category),
          );
    case 'flag':
      return masks.withFlag(columns, filter.flag, filter.set);
    case 'lastFromMe':
      return masks.lastFromMe(account);
    case 'after':
      return masks.receivedSince(columns, filter.time);
    case 'before':
      return masks.invert(masks.receivedSince(columns, filter.time));
    case 'larger':
      return masks.sizedBetween(columns, filter.bytes, Infinity, source.contentIndex !== null);
    case 'smaller':
      return masks.sizedBetween(columns, -1, filter.bytes, source.contentIndex !== null);
    case 'rfcMessageId':
      return masks.withHashOf(columns.count, columns.rfcHash, [filter.id]);
  }
}
