import { execFile, spawn } from 'node:child_process';
import { cp, mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/build-relay.ts';
import { RelayProcess } from '../link/relay-process.ts';
import { until } from '../link/rig.ts';

const NOT_SOURCE = ['.git', '.output', '.wxt', 'dist', 'node_modules'];
const MAIL =
  'From: ada@example.org\nSubject: Harvest\nDate: 1 Mar 2026 09:00 +0000\n\nThe quinces are ripe.\n';

let folder: string;
let demo: RelayProcess;

const run = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd })).stdout;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'mailsill-install-'));
  await mkdir(join(folder, 'mail'));
  await writeFile(join(folder, 'mail/harvest.eml'), MAIL);
  const flags = ['--mcp', '--mailbox', join(folder, 'mail'), '--profile', join(folder, 'profile')];
  demo = await new RelayProcess(
    spawn('npm', ['run', '-s', 'demo', '--', ...flags], { cwd: ROOT }),
  ).initialize();
  await until(async () => (await demo.call('search_emails', { query: 'quinces' })).total === 1, 240_000);
});

afterAll(async () => {
  demo?.child.stdin.end();
  await demo?.exited;
  await rm(folder, { recursive: true, force: true });
});

async function expectToServeMail(source: string) {
  const project = await mkdtemp(join(folder, 'project '));
  await writeFile(join(project, 'package.json'), '{}');
  await run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source);
  const installed = await readdir(join(project, 'node_modules'));
  expect(installed.filter((name) => !name.startsWith('.'))).toEqual(['mailsill']);

  // --no: never fetch a package of that name.
  const npx = ['--no', '--', 'mailsill', '--config-dir', join(folder, 'profile/relay')];
  const relay = await new RelayProcess(spawn('npx', npx, { cwd: project })).initialize();
  const { results } = await relay.call('search_emails', { query: 'quinces' });
  relay.child.stdin.end();
  expect(await relay.exited).toEqual([0, null]);
  expect(results).toMatchObject([{ subject: 'Harvest' }]);
  expect(await run(project, 'npx', ...npx, 'read', results[0].id)).toContain('The quinces are ripe.');
}

test('installed from `npm pack`, npx mailsill serves mail from a running demo', async () => {
  const name = await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder);
  const tarball = join(folder, name.trim());
  expect((await stat(tarball)).size).toBeLessThan(2_000_000);
  await expectToServeMail(tarball);
});

test('and so it does when installed from a git URL', { timeout: 420_000 }, async () => {
  // A repository of its own, so that the test sees the files as they are now and needs no history.
  const repository = join(folder, 'repository');
  await cp(ROOT, repository, {
    recursive: true,
    filter: (path) => !NOT_SOURCE.includes(relative(ROOT, path)),
  });
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '--quiet', '--message', 'Everything']]) {
    await run(repository, 'git', ...settings.flatMap((setting) => ['-c', setting]), ...args);
  }
  await expectToServeMail(`git+${pathToFileURL(repository).href}`);
});
