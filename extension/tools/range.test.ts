import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rangeOf } from './range.ts';

const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    fc.constantFrom('\ud83d', '\ude00', '😀', '\n'),
  ),
});

it('gives ranges that join up to the whole, for any text', () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 1, max: 7 }), (whole, size) => {
      let joined = '';
      for (let offset: number | null = 0; offset !== null;) {
        const range = rangeOf(whole, offset, size, 'offset');
        expect(range.totalChars).toBe([...whole].length);
        expect(range.text).toBe([...whole].slice(offset, offset + size).join(''));
        joined += JSON.parse(JSON.stringify(range.text));
        offset = range.nextOffset;
      }
      expect(joined).toBe(whole);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
