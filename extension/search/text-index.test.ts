import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MemoryTable } from '../../test/block-table.ts';
import { Field, type IndexDocument } from './documents.ts';
import { impact } from './ranking.ts';
import type { Pattern } from './segments/match.ts';
import { IndexFormatError, TextIndex } from './text-index.ts';
import { termsOf } from './tokens.ts';

const TINY = {
  blockBytes: 40,
  pageBytes: 24,
  mergeFactor: 3,
  floorBytes: 60,
  mergeBytes: 2500,
  cacheBytes: 300,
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
const step = fc.record({
  documents: fc.array(fc.record({ key, values: fc.array(value, { maxLength: 3 }) }), { maxLength: 8 }),
  removed: fc.array(key, { maxLength: 3 }),
  dropped: fc.constantFrom('nothing', 'nothing', 'nothing', 'change', 'merge'),
  merge: fc.constantFrom({}, {}, {}, { idle: true }, { purge: true }),
  reopen: fc.boolean(),
});
const pattern = fc.record({
  terms: fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => termsOf(words.join(' '))),
  prefix: fc.boolean(),
  fields: fc.subarray(FIELDS, { minLength: 1 }),
});

function holds({ values }: IndexDocument, { terms, prefix, fields }: Pattern) {
  return values.some(({ field, text }) => {
    const found = fields.includes(field) ? termsOf(text) : [];
    const fits = (term: string, i: number, at: number) =>
      prefix && i === terms.length - 1 ? found[at + i]?.startsWith(term) : found[at + i] === term;
    return found.some((_, at) => terms.every((term, i) => fits(term, i, at)));
  });
}

async function impactsOf(index: TextIndex, sought: Pattern) {
  const impacts = new Uint32Array(KEYS);
  await index.match(sought, impacts);
  return impacts;
}

const body = (key: number, text: string): IndexDocument => ({ key, values: [{ field: Field.body, text }] });

async function settle(table: MemoryTable, index: TextIndex, options = {}) {
  for (let change; (change = await index.planMerge(options));) table.commit(change);
}

describe('TextIndex', () => {
  it('agrees with a plain scan through replacements, merges, dropped changes and reopenings', async () => {
    const patterns = fc.array(pattern, { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(
      fc.array(step, { maxLength: 20, size: 'max' }),
      patterns,
      async (steps, sought) => {
        const table = new MemoryTable();
        let index = await TextIndex.open(table, TINY);
        const model = new Map<number, IndexDocument>();
        for (const { documents, removed, dropped, merge, reopen } of steps) {
          const change = await index.prepare(documents, removed);
          if (dropped !== 'change') {
            table.commit(change);
            for (const key of removed) model.delete(key);
            for (const document of documents) model.set(document.key, document);
          }
          if (dropped === 'merge') await index.planMerge(merge);
          else await settle(table, index, merge);
          if (reopen) index = await TextIndex.open(table, TINY);
          for (const one of sought) {
            const found = [...(await impactsOf(index, one))].flatMap((value, key) =>
              value > 0 ? [key] : [],
            );
            const expected = [...model.values()].filter((document) => holds(document, one));
            expect(found).toEqual(expected.map(({ key }) => key).sort((a, b) => a - b));
          }
        }
        // Scores too are the same as those of an index that was built in one go.
        const freshTable = new MemoryTable();
        const fresh = await TextIndex.open(freshTable);
        freshTable.commit(await fresh.prepare([...model.values()], []));
        for (const one of sought) expect(await impactsOf(index, one)).toEqual(await impactsOf(fresh, one));
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 100 });
  });

  it('counts each occurrence of a phrase', async () => {
    const table = new MemoryTable();
    const index = await TextIndex.open(table);
    table.commit(await index.prepare([body(0, 'a a a b a a')], []));
    const impacts = await impactsOf(index, { terms: ['a', 'a'], prefix: false, fields: [Field.body] });
    expect(impacts[0]).toBe(impact(Field.body, 3, 7));
  });

  it('keeps no term of a removed or replaced document after a purge', async () => {
    const table = new MemoryTable();
    const index = await TextIndex.open(table);
    const stored = () => Buffer.concat([...table.blocks.values()]).toString('latin1');
    table.commit(await index.prepare([body(0, 'aardvark'), body(1, 'zymurgy'), body(2, 'plain')], []));
    table.commit(await index.prepare([body(1, 'masked')], [0]));
    expect(stored()).toMatch(/aardvark.*zymurgy/s);
    await settle(table, index, { purge: true });
    expect(stored()).not.toMatch(/aardvark|zymurgy/);
    table.commit(await index.prepare([], [1, 2]));
    expect(table.blocks.size).toBe(0);
  });

  it('refuses a table of another format, and one that has lost a page', async () => {
    const table = new MemoryTable();
    const index = await TextIndex.open(table);
    table.commit(await index.prepare([body(0, 'word')], []));
    table.blocks.delete(2 ** 32);
    const sought = { terms: ['word'], prefix: false, fields: [Field.body] };
    await expect(impactsOf(await TextIndex.open(table), sought)).rejects.toThrow(IndexFormatError);
    table.blocks.get(0)![0] = 2;
    await expect(TextIndex.open(table)).rejects.toThrow(/format 2/);
  });
});
