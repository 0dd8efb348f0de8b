import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { toolReference } from './tool-reference.ts';

it('docs/tools.md is up to date (`npm run docs` writes it)', () => {
  const written = readFileSync(new URL('../docs/tools.md', import.meta.url), 'utf8');
  expect(written.replaceAll('\r\n', '\n')).toBe(toolReference());
});
