import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { runChecks } from './check-runner.ts';
import { ProviderError } from './errors.ts';
import { parseReply, shapeOf } from './reply-shape.ts';
import { retryAfterMs } from './retry-after.ts';

describe('shapeOf', () => {
  it('gives types and positions', () => {
    expect(shapeOf([0, null, [['a'], ['b'], ['c']], true])).toBe('[0:number, 2:[3 × [0:string]], 3:boolean]');
  });

  it("shows only the protocol's own keys", () => {
    expect(shapeOf({ Items: [], 'ann@example.com': 1 }, new Set(['Items']))).toBe('{Items:[], ?:number}');
  });

  it('is bounded, and holds no key or value', () => {
    const secret = fc.string().map((text) => `SECRET${text}`);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        secret,
        fc.constant(987654),
        fc.array(tie('value')),
        fc.dictionary(secret, tie('value')),
      ),
    }));
    fc.assert(
      fc.property(value, (reply) => {
        expect(shapeOf(reply)).not.toMatch(/SECRET|987654/);
        expect(shapeOf(reply).length).toBeLessThanOrEqual(1500);
      }),
      { seed: 1 },
    );
    expect(shapeOf(JSON.parse('['.repeat(2000) + ']'.repeat(2000)))).toContain('[…]');
  });
});

describe('parseReply', () => {
  it('names the request and the position', () => {
    const schema = z.object({ Items: z.array(z.object({ Size: z.number() })) });
    expect(() => parseReply('FindItem', schema, { Items: [{ Size: 1 }, { Size: 'secret' }] })).toThrow(
      'FindItem reply: expected a number at .Items[1].Size, found a string',
    );
  });

  it('quotes neither a wrong value nor an unknown key', () => {
    const message = 'x reply: expected a value of another form at the top, found';
    expect(() => parseReply('x', z.enum(['a']), 'secret')).toThrow(new RegExp(`^${message} a string$`));
    expect(() => parseReply('x', z.strictObject({}), { secret: 1 })).toThrow(
      new RegExp(`^${message} an object$`),
    );
  });
});

describe('retryAfterMs', () => {
  it.each([
    ['120', 120_000],
    [' 0.25 ', 250],
    ['Thu, 01 Jan 2026 00:01:00 GMT', 60_000],
    ['Wed, 31 Dec 2025 00:00:00 GMT', 0],
    ['-5', undefined],
    ['soon', undefined],
    [undefined, undefined],
  ])('reads %s', (header, expected) => {
    expect(retryAfterMs(header, Date.UTC(2026, 0, 1))).toBe(expected);
  });
});

describe('runChecks', () => {
  const failing = (error: Error) => ({ name: 'fails', run: () => Promise.reject(error) });
  const passing = { name: 'passes', run: () => Promise.resolve('fine') };

  it('goes on after an unknown shape, and stops at a lock-out', async () => {
    const steps = await runChecks('Gmail', [
      { name: 'parses', run: async () => parseReply('bv', z.string(), [1]) },
      passing,
      failing(new ProviderError('locked_out', 'Locked.')),
      passing,
    ]);
    expect(steps.map(({ status }) => status)).toEqual(['failed', 'ok', 'failed', 'skipped']);
    expect(steps[0]).toMatchObject({ shape: '[0:number]', remedy: expect.stringContaining('Gmail') });
  });

  it('lets other rejections through', async () => {
    await expect(runChecks('Gmail', [failing(new RangeError('budget'))])).rejects.toThrow(RangeError);
  });
});
