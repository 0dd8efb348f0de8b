import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/build-relay.ts';
import { expectToServeMail, run, temporaryFolder } from './installing.ts';

test('installed from `npm pack`, npx mailsill serves mail from a running demo', async () => {
  const folder = await temporaryFolder();
  const name = await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder);
  const tarball = join(folder, name.trim());
  expect((await stat(tarball)).size).toBeLessThan(2_000_000);
  await expectToServeMail(tarball);
});
