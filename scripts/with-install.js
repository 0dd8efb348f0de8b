// Runs a tool from node_modules, installing the locked packages first where they are missing or outdated.
// Plain JavaScript with no imports from packages, because it runs on a fresh clone.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

function isInstalled([name, version]) {
  const manifest = ['node_modules', name, 'package.json'];
  return existsSync(join(root, ...manifest)) && readJson(...manifest).version === version;
}

if (!Object.entries(readJson('package.json').devDependencies).every(isInstalled)) {
  // Output goes to stderr: under `demo --mcp`, stdout carries the protocol.
  // The flags undo those inherited from a command that runs `prepare`, such as `npm install --global .`.
  const command = 'npm ci --include=dev --no-global --no-dry-run';
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) {
    console.error('Installing the packages failed. Run `npm ci` to see why.');
    process.exit(1);
  }
}

const [tool, ...args] = process.argv.slice(2);
const { bin } = readJson('node_modules', tool, 'package.json');
const entry = join(root, 'node_modules', tool, typeof bin === 'string' ? bin : bin[tool]);
const child = spawn(process.execPath, [entry, ...args], { stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
