import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TimeSlice } from '../../shared/time-slice.ts';
import { MemoryTable } from '../../test/block-table.ts';
import { Field, type IndexDocument } from './documents.ts';
import { KeySet } from './key-set.ts';
import { chooseMerge, type MergeAim } from './merge-policy.ts';
import type { Pattern } from './pattern.ts';
import { DEFAULT_SHAPE, type IndexShape } from './shape.ts';
import { LostPageError } from './table.ts';
import { TextIndex } from './text-index.ts';
import { termsOf } from './tokens.ts';

const TINY: IndexShape = {
  runLength: 3,
  pageBytes: 30,
  positionPageBytes: 24,
  pagesAtOnce: 2,
  phraseKeys: 64,
  stepBytes: 150,
  tailTerms: 400,
  tailDocuments: 5,
  mergeFactor: 3,
  floorBytes: 60,
  mergeBytes: 2500,
};
const KEYS = 300;
const FIELDS = [Field.subject, Field.body, Field.quoted];
const WORDS = ['a', 'ab', 'abc', 'b', 'ba', 'é', 'z9', 'я', '𐐨', 'ﬁn', '東京', 'x'.repeat(80)];

const word = fc.constantFrom(...WORDS);
const key = fc.oneof(fc.nat(12), fc.nat(KEYS - 1));
const value = fc.record({
  field: fc.constantFrom(...FIELDS),
  text: fc
    .tuple(fc.constantFrom('', '', 'pad '.repeat(140)), fc.array(word, { maxLength: 12 }))
    .map(([padding, words]) => padding + words.join(' ')),
});
const commit = fc.record({
  documents: fc.array(fc.record({ key, values: fc.array(value, { maxLength: 3 }) }), { maxLength: 8 }),
  removed: fc.array(key, { maxLength: 3 }),
});
const step = fc.record({
  commit,
  /** Made in the middle of the upkeep that follows. */
  interjected: fc.option(fc.tuple(fc.nat(12), commit)),
  aim: fc.constantFrom<MergeAim>('busy', 'busy', 'idle', 'purge'),
  room: fc.oneof(fc.constant(Infinity), fc.constant(Infinity), fc.nat(10)),
  reopen: fc.constantFrom(false, false, true),
  within: fc.option(fc.array(key, { maxLength: 20 })),
});
const pattern = fc.record({
  terms: fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => termsOf(words.join(' '))),
  prefix: fc.boolean(),
  fields: fc.subarray(FIELDS, { minLength: 1 }),
});

/** How often each field of each document holds the pattern, by a plain scan. */
function scan(documents: Iterable<IndexDocument>, { terms, prefix, fields }: Pattern) {
  const counts: Record<string, number> = {};
  for (const { key, values } of documents) {
    for (const { field, text } of values.filter(({ field }) => fields.includes(field))) {
      const found = termsOf(text);
      const fits = (term: string, i: number, at: number) =>
        prefix && i === terms.length - 1 ? found[at + i]?.startsWith(term) : found[at + i] === term;
      const count = found.filter((_, at) => terms.every((term, i) => fits(term, i, at))).length;
      if (count > 0) counts[`${key} ${field}`] = (counts[`${key} ${field}`] ?? 0) + count;
    }
  }
  return counts;
}

async function search(
  index: TextIndex,
  pattern: Pattern,
  within: number[] | null = null,
  signal?: AbortSignal,
) {
  const counts: Record<string, number> = {};
  const add = (key: number, field: number, count: number) =>
    (counts[`${key} ${field}`] = (counts[`${key} ${field}`] ?? 0) + count);
  await index.search({
    pattern,
    within: within && KeySet.of(within),
    collector: { add },
    slice: new TimeSlice(signal),
  });
  return counts;
}

async function store(
  table: MemoryTable,
  index: TextIndex,
  documents: IndexDocument[],
  purged: number[] = [],
) {
  const publish = await index.stage(documents);
  table.commit(index.removal([...documents.map(({ key }) => key), ...purged], purged));
  publish();
}

const body = (key: number, text: string): IndexDocument => ({ key, values: [{ field: Field.body, text }] });
const inBody = (...terms: string[]): Pattern => ({ terms, prefix: false, fields: [Field.body] });
const lengthOf = ({ values }: IndexDocument) =>
  values.reduce((sum, { field, text }) => sum + (field === Field.body ? termsOf(text).length + 1 : 0), 0);

async function indexOf(documents: IndexDocument[], shape = DEFAULT_SHAPE) {
  const table = new MemoryTable();
  const index = await TextIndex.open(table, shape);
  await store(table, index, documents);
  await index.upkeep.tidy(() => 'idle');
  return { table, index };
}

describe('TextIndex', () => {
  it('agrees with a plain scan through commits during merges, a full disk and reopenings', async () => {
    const patterns = fc.array(pattern, { minLength: 4, maxLength: 4 });
    const steps = fc.array(step, { maxLength: 16, size: 'max' });
    const property = fc.asyncProperty(steps, patterns, async (steps, sought) => {
      const table = new MemoryTable();
      let index = await TextIndex.open(table, TINY);
      const model = new Map<number, IndexDocument>();
      const make = async ({ documents, removed }: (typeof steps)[0]['commit']) => {
        const last = [...new Map(documents.map((document) => [document.key, document])).values()];
        await store(table, index, last, removed);
        for (const key of removed) model.delete(key);
        for (const document of last) model.set(document.key, document);
      };
      for (const { commit, interjected, aim, room, reopen, within } of steps) {
        await make(commit);
        let turn = 0;
        table.meanwhile = async () => void (turn++ === interjected?.[0] && (await make(interjected[1])));
        table.room = room;
        const tidy = (aim: MergeAim) => index.upkeep.tidy(() => aim);
        const ignoreFullDisk = (error: Error) => expect(error.message).toMatch(/disk is full/);
        await index.makeRoom().catch(ignoreFullDisk);
        // This aim waits for the tail that `makeRoom` has begun to write.
        await tidy('purge').catch(ignoreFullDisk);
        await tidy(aim).catch(ignoreFullDisk);
        if (reopen) {
          index = await TextIndex.open(table, TINY);
          const lacking = index.lacking(KeySet.of(model.keys())).keys();
          await store(
            table,
            index,
            [...lacking].map((key) => model.get(key)!),
          );
        }
        const wanted = [...model.values()].filter(({ key }) => within?.includes(key) ?? true);
        for (const one of sought) expect(await search(index, one, within)).toEqual(scan(wanted, one));
        for (const document of model.values())
          expect(index.lengths[document.key] ?? 0).toBe(lengthOf(document));
      }
      Object.assign(table, { room: Infinity, meanwhile: async () => {} });
      await store(table, index, [], [...model.keys()]);
      await index.upkeep.tidy(() => 'purge');
      expect(table.blocks.size).toBe(0);
    });
    await fc.assert(property, { seed: 6, numRuns: 80 });
  });

  it('keeps no term of a removed or replaced document after a purge, even across a stop', async () => {
    const { table, index } = await indexOf([body(0, 'aardvark'), body(1, 'zymurgy'), body(2, 'plain')]);
    const stored = () => Buffer.concat([...table.blocks.values()]).toString('latin1');
    await store(table, index, [body(1, 'masked')], [0, 1]);
    expect(stored()).toMatch(/aardvark.*zymurgy/s);
    await (await TextIndex.open(table)).upkeep.tidy(() => 'purge');
    expect(stored()).toMatch(/plain/);
    expect(stored()).not.toMatch(/aardvark|zymurgy/);
  });

  it('purges, when asked, the terms of documents that were removed earlier', async () => {
    const { table, index } = await indexOf([body(0, 'aardvark'), body(1, 'plain')]);
    table.commit(index.removal([0]));
    table.commit(index.removal([], [], true));
    await index.upkeep.tidy(() => 'purge');
    expect(Buffer.concat([...table.blocks.values()]).toString()).toMatch(/^(?!.*aardvark).*plain/s);
  });

  it('takes in a word of millions of letters', async () => {
    const { index } = await indexOf([body(0, `${'я'.repeat(9e6)} after`)]);
    expect(await search(index, inBody('after'))).toEqual({ [`0 ${Field.body}`]: 1 });
  });

  it('merges no more segments at once than the merge factor', async () => {
    const segments = Array.from({ length: 40 }, (_, key) => ({
      live: KeySet.of([key]),
      held: KeySet.of([key]),
      bytes: 9,
      purges: 1,
    }));
    for (const aim of ['busy', 'idle', 'purge'] as const)
      expect(chooseMerge(segments as any, aim, DEFAULT_SHAPE)).toHaveLength(DEFAULT_SHAPE.mergeFactor);
  });

  it('reads only the pages of a common word that can hold a wanted key', async () => {
    const documents = Array.from({ length: 3000 }, (_, key) => body(key, 'common'));
    const { table, index } = await indexOf(documents, { ...DEFAULT_SHAPE, pageBytes: 100 });
    expect(await search(index, inBody('common'), [1500])).toEqual({ [`1500 ${Field.body}`]: 1 });
    expect(table.pagesRead).toBeLessThanOrEqual(2);
    await search(index, inBody('common'));
    expect(table.pagesRead).toBeGreaterThan(20);
  });

  it('stops a search whose signal has aborted', async () => {
    const { index } = await indexOf([body(0, 'word')]);
    await expect(search(index, inBody('word'), null, AbortSignal.abort(new Error('Stop')))).rejects.toThrow(
      'Stop',
    );
  });

  it('lacks the documents of a segment that has lost a page, and all of another format', async () => {
    const { table } = await indexOf([body(0, 'word')]);
    table.blocks.delete(2 ** 32);
    const damaged = await TextIndex.open(table);
    expect(damaged.has(0)).toBe(true);
    await expect(search(damaged, inBody('word'))).rejects.toThrow(LostPageError);
    expect(damaged.has(0)).toBe(false);
    await store(table, damaged, [body(0, 'other')]);
    expect((await TextIndex.open(table)).has(0)).toBe(false);
    table.blocks.get(0)![0] = 1;
    const foreign = await TextIndex.open(table);
    expect(foreign.has(0)).toBe(false);
    await foreign.makeRoom();
    expect(table.blocks.size).toBe(0);
  });
});
