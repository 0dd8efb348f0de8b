import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import { replaceFile } from '../relay/files.ts';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUNDLE = join(ROOT, 'dist', 'mailsill.js');
export const NOTICES = join(ROOT, 'dist', 'THIRD-PARTY-LICENSES.txt');

const BANNER = `#!/usr/bin/env node
import { createRequire as createBundleRequire } from 'node:module';
const bundleUrl = import.meta.url;
const require = createBundleRequire(bundleUrl);`;

/**
 * Modules that would be loaded at every start and never used, with what stands in for them: the SDK's JSON
 * Schema validator, which is for questions that a server asks of its user, and zod's translations.
 */
const UNUSED = new Map([
  [/sdk.dist.esm.validation.ajv-provider\.js$/, 'export class AjvJsonSchemaValidator {}'],
  [/zod.v4.locales.index\.js$/, 'export {}'],
]);

const leaveOutUnused: Plugin = {
  name: 'leave-out-unused',
  setup: (build) => UNUSED.forEach((contents, filter) => build.onLoad({ filter }, () => ({ contents }))),
};

async function isFresh(): Promise<boolean> {
  const built = await stat(BUNDLE).catch(() => null);
  if (!built) return false;
  const sources = ['package.json', 'scripts/build-relay.ts'];
  for (const folder of ['relay', 'shared']) {
    const names = await readdir(join(ROOT, folder), { recursive: true });
    sources.push(...names.map((name) => join(folder, name)));
  }
  const changes = await Promise.all(sources.map((source) => stat(join(ROOT, source))));
  return changes.every(({ mtimeMs }) => mtimeMs < built.mtimeMs);
}

/** The licences of the bundled packages ask to travel with their code. */
async function noticesFor(inputs: string[]): Promise<string> {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].sort().map(async (folder) => {
    const file = (await readdir(resolve(ROOT, folder))).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file.`);
    return `== ${folder.replace(/^.*node_modules\//, '')} ==\n\n${await readFile(resolve(ROOT, folder, file), 'utf8')}`;
  });
  return (await Promise.all(notices)).join('\n\n');
}

/** Bundles the relay into one file, unless that is up to date, and gives its path. Prints nothing to stdout. */
export async function buildRelay(): Promise<string> {
  if (await isFresh()) return BUNDLE;
  const { build } = await import('esbuild');
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['relay/main.ts'],
    bundle: true,
    platform: 'node',
    target: 'node20',
    // The file is an ES module, but `require` loads each of Node's modules only when it is needed.
    format: 'cjs',
    define: { 'import.meta.url': 'bundleUrl' },
    plugins: [leaveOutUnused],
    // jsonc-parser's main build loads its parts in a way that no bundler can follow.
    mainFields: ['module', 'main'],
    external: ['bufferutil', 'utf-8-validate'],
    banner: { js: BANNER },
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    metafile: true,
    write: false,
  });
  await mkdir(dirname(BUNDLE), { recursive: true });
  await writeFile(NOTICES, await noticesFor(Object.keys(metafile.inputs)));
  // A relay that starts meanwhile sees the old file or the new one, never half of one.
  await replaceFile(BUNDLE, outputFiles.map(({ text }) => text).join(''), 0o755);
  return BUNDLE;
}
