import { createHash } from 'node:crypto';
import { cp, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BrowserKind } from './find-browser.ts';
import { exclusively } from './lock.ts';
import { run } from './run.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

async function fingerprintSources(): Promise<string> {
  const paths = ['package.json', 'package-lock.json', 'tsconfig.json', 'wxt.config.ts'];
  for (const folder of ['extension', 'shared']) {
    const names = await readdir(join(ROOT, folder), { recursive: true });
    paths.push(...names.filter((name) => !/\.test\.tsx?$/.test(name)).map((name) => join(folder, name)));
  }
  const hash = createHash('sha256');
  for (const path of paths.sort()) {
    if ((await stat(join(ROOT, path))).isFile())
      hash.update(`${path}\0`).update(await readFile(join(ROOT, path)));
  }
  return hash.digest('hex');
}

/**
 * Puts the production build in `destination`, building it first if its sources have changed.
 * The browser runs from that copy, so a later build cannot pull files from under it.
 */
export async function copyBuiltExtension(
  browser: BrowserKind,
  destination: string,
  signal: AbortSignal,
): Promise<void> {
  const target = browser === 'firefox' ? 'firefox' : 'chrome';
  const output = join(ROOT, '.output', `${target}-mv3`);
  // Inside the output, so that any other build removes it.
  const stamp = join(output, '.sources');
  await exclusively(
    join(ROOT, '.output', 'build'),
    async () => {
      const fingerprint = await fingerprintSources();
      if (fingerprint !== (await readFile(stamp, 'utf8').catch(() => null))) {
        console.error(`Building the extension for ${browser}…`);
        const wxt = join(ROOT, 'node_modules', 'wxt', 'bin', 'wxt.mjs');
        await run(process.execPath, [wxt, 'build', '--browser', target], {
          cwd: ROOT,
          signal,
          // Under Vitest it would be "test", and libraries would be bundled in their development form.
          env: { ...process.env, NODE_ENV: 'production' },
        });
        await writeFile(stamp, fingerprint);
      }
      await cp(output, destination, { recursive: true, filter: (path) => path !== stamp });
    },
    signal,
  );
}
