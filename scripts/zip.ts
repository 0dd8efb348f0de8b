// Builds everything that a release holds into .output/release.
import { execSync } from 'node:child_process';
import { copyFile, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { zip } from 'wxt';
import { name, version } from '../package.json';
import { ROOT } from './build-relay.ts';
import { buildMcpb } from './mcpb.ts';

const RELEASE = '.output/release';

process.chdir(ROOT);
await rm(RELEASE, { recursive: true, force: true });
await mkdir(RELEASE, { recursive: true });

for (const browser of ['chrome', 'firefox']) {
  for (const file of await zip({ browser })) await copyFile(file, join(RELEASE, basename(file)));
}
await writeFile(join(RELEASE, `${name}-${version}.mcpb`), await buildMcpb());
await copyFile('server.json', join(RELEASE, 'server.json'));
execSync(`npm pack --silent --pack-destination ${RELEASE}`);

console.log(`\n${RELEASE} holds:\n  ${(await readdir(RELEASE)).join('\n  ')}`);
