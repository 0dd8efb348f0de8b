import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPairingCode, parsePairingCode } from './pairing-code.ts';

const pairing = { port: 24_680, secret: '000102030405060708090a0b0c0d0e0f10111213' };
const code = formatPairingCode(pairing);

test('any pairing survives the trip', () => {
  const pairings = fc.record({
    port: fc.integer({ min: 1, max: 65_535 }),
    secret: fc
      .uint8Array({ minLength: 20, maxLength: 20 })
      .map((bytes) => Buffer.from(bytes).toString('hex')),
  });
  fc.assert(
    fc.property(pairings, (each) => void expect(parsePairingCode(formatPairingCode(each))).toEqual(each)),
    { seed: 1 },
  );
});

test.for([
  ` ${code}\r\n`,
  code.toLowerCase(),
  `"${code}"`,
  `“${code}”.`,
  `\`${code}\``,
  code.replaceAll('-', '–\n'),
  code.replaceAll('-', '\u200b'),
  code.replaceAll('0', 'O').replaceAll('1', 'l'),
])('reads %j', (text) => {
  expect(parsePairingCode(text)).toEqual(pairing);
});

test('says what is wrong with a bad code', () => {
  expect(() => parsePairingCode('')).toThrow('not a pairing code');
  expect(() => parsePairingCode(code.slice(0, -3))).toThrow('too short');
  expect(() => parsePairingCode(code + code)).toThrow('too long');
  for (let i = 4; i < code.length; i++) {
    if (code[i] === '-') continue;
    for (const wrong of [code[i] === 'Z' ? 'Y' : 'Z', 'U']) {
      expect(() => parsePairingCode(code.slice(0, i) + wrong + code.slice(i + 1))).toThrow('wrong character');
    }
  }
});
