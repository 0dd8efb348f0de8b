import { LRUCache } from 'lru-cache';
import type { Reads } from './reads.ts';
import type { AccountDatabase } from './schema.ts';

/** Part of the stored format. */
const PACK_KEYS = 8;
const RECENT_CHARACTERS = 1_000_000;

/** The JSON text of each key's header, or nothing. */
type Pack = string[];

export interface PackWrites {
  /** Within a transaction. */
  write(): Promise<unknown>[];
  /** Once it has committed. */
  apply(): void;
}

const firstOf = (key: number): number => key - (key % PACK_KEYS);
const othersOf = (first: number): number[] => Array.from({ length: PACK_KEYS - 1 }, (_, i) => first + 1 + i);

/**
 * The table of headers, whose rows each hold eight neighbouring keys, a line for each. A browser's work goes by rows
 * more than by bytes, and the messages of a page or a thread are mostly neighbours. Format 1 had a row for each key.
 * Such _loose_ rows are read as they are, and packed when one of them is next written.
 */
export class HeaderPacks {
  /** Sync reads a header again when its details come, and an agent when it opens what it has found. */
  private readonly recent = new LRUCache<number, Pack>({
    maxSize: RECENT_CHARACTERS,
    sizeCalculation: (pack) => pack.reduce((sum, text) => sum + text.length, 1),
  });
  private readonly loose = new WeakSet<Pack>();
  private commits = 0;

  constructor(
    private readonly table: AccountDatabase['headers'],
    private readonly reads: Reads,
  ) {}

  /** In the order asked; undefined where there is none. */
  async texts(keys: number[]): Promise<(string | undefined)[]> {
    const packs = await this.read(keys);
    return keys.map((key) => packs.get(firstOf(key))?.[key % PACK_KEYS] || undefined);
  }

  /** An empty text is a deletion. No key from `count` on has been stored. Nothing else may commit until `apply`. */
  async change(texts: Map<number, string>, count: number): Promise<PackWrites> {
    const before = await this.read([...texts.keys()].filter((key) => firstOf(key) < count));
    const packs = new Map<number, Pack>();
    for (const [key, text] of texts) {
      const first = firstOf(key);
      const pack = packs.get(first) ?? [...(before.get(first) ?? Array<string>(PACK_KEYS).fill(''))];
      pack[key % PACK_KEYS] = text;
      packs.set(first, pack);
    }
    return this.writesOf(packs, before);
  }

  /** Packs those of the keys' rows that are loose. Null if none is. */
  async packing(keys: number[]): Promise<PackWrites | null> {
    const before = await this.read(keys);
    const loose = [...before].filter(([, pack]) => this.loose.has(pack));
    return loose.length > 0
      ? this.writesOf(new Map(loose.map(([first, pack]) => [first, [...pack]])), before)
      : null;
  }

  private writesOf(packs: Map<number, Pack>, before: Map<number, Pack>): PackWrites {
    const { table } = this;
    const superseded = [...packs.keys()].flatMap((first) => {
      const pack = before.get(first);
      return pack && this.loose.has(pack) ? othersOf(first) : [];
    });
    const rows = [...packs.values()].map((pack) => pack.join('\n'));
    return {
      write: () => [table.bulkDelete(superseded), table.bulkPut(rows, [...packs.keys()])],
      apply: () => {
        this.commits++;
        for (const [first, pack] of packs) this.recent.set(first, pack);
      },
    };
  }

  private async read(keys: number[]): Promise<Map<number, Pack>> {
    const { recent, commits, reads, table } = this;
    const packs = new Map<number, Pack>();
    const missing: number[] = [];
    for (const first of new Set(keys.map(firstOf))) {
      const pack = recent.get(first);
      if (pack) packs.set(first, pack);
      else missing.push(first);
    }
    const rows = await reads.get(table, missing);
    const unpack = async (first: number, i: number): Promise<void> => {
      packs.set(first, packIn(rows[i]) ?? (await this.readLoose(first)));
    };
    await Promise.all(missing.map(unpack));
    if (commits === this.commits) for (const first of missing) recent.set(first, packs.get(first));
    return packs;
  }

  private async readLoose(first: number): Promise<Pack> {
    const rows = await this.reads.get(this.table, [first, ...othersOf(first)]);
    const loose = rows.map((text) => (typeof text === 'string' ? text : ''));
    this.loose.add(loose);
    // They may have been packed since the first read.
    return packIn(rows[0]) ?? loose;
  }
}

const packIn = (row: string | undefined): Pack | undefined =>
  typeof row === 'string' && row.includes('\n') ? row.split('\n') : undefined;
