import { expect, it } from 'vitest';
import { isTextual, kindOf } from './file-kind.ts';

it.each([
  ['smime.p7m', 'application/octet-stream'],
  ['', 'application/pkcs7-mime; smime-type=signed-data'],
])(
  'mail inside a signature (%s, %s) is given neither as text nor as bytes under masking',
  (filename, contentType) => {
    const bytes = new TextEncoder().encode(`0\x06*${btoa('Your verification code is 482913').repeat(20)}`);
    const file = { bytes, filename, contentType };
    expect([kindOf(file), isTextual(file)]).toEqual(['unknown', true]);
  },
);
