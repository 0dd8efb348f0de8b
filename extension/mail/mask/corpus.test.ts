import { readFile } from 'node:fs/promises';
import PostalMime from 'postal-mime';
import { expect, it } from 'vitest';
import { corpusFiles } from '../../../test/corpus.ts';
import { htmlToText } from '../clean/index.ts';
import { maskSecrets } from './index.ts';

it('touches under 0.5% of 4,150 real messages', { timeout: 180_000 }, async () => {
  const files = await corpusFiles();
  let touched = 0;
  for (const file of files) {
    const { subject = '', text = '', html = '' } = await PostalMime.parse(await readFile(file));
    const bodies = [text, htmlToText(html).text];
    if (maskSecrets(subject).redacted || bodies.some((body) => maskSecrets(body, subject).redacted))
      touched++;
  }
  console.info(`Masking touched ${touched} of ${files.length} messages.`);
  expect(files).toHaveLength(4150);
  expect(touched / files.length).toBeLessThan(0.005);
});
