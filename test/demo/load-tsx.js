// Lets the next import be TypeScript, also on a fresh clone. It does not go through tsx's command, which kills a
// program that is slow to take a signal: that would leave the browser running and its profile behind.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const withInstall = fileURLToPath(new URL('../../scripts/with-install.js', import.meta.url));
const { status } = spawnSync(process.execPath, [withInstall, 'tsx', '--version'], {
  stdio: ['ignore', 'ignore', 2],
});
if (status !== 0) process.exit(1);

await import('tsx');
