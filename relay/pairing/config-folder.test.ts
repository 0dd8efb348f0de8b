import { execFile } from 'node:child_process';
import { chmod, copyFile, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'vitest';
import { buildRelay } from '../../scripts/build-relay.ts';
import { parsePairingCode } from '../../shared/link/pairing-code.ts';
import { createRig, freePort, until } from '../../test/link/rig.ts';

const NOBODY = 65_534;

/** Runs a copy of the relay as a user whom permissions bind, which root is not. */
async function boundRunner(home: string) {
  const bundle = join(home, 'mailsill.mjs');
  await copyFile(await buildRelay(), bundle);
  await chmod(home, 0o755);
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  return (configDir: string, ...args: string[]) =>
    new Promise<{ status: unknown; output: string }>((resolve) => {
      const argv = [bundle, '--config-dir', configDir, ...args];
      execFile(process.execPath, argv, { ...user, cwd: home, env: { HOME: home } }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, output: stdout + stderr }),
      );
    });
}

test
  .skipIf(process.platform === 'win32')
  .concurrent.for([
    ['pair'],
    ['pair', '--reset', '--json'],
    ['status'],
    ['doctor'],
    ['serve'],
    ['setup', '--yes'],
  ])('%s names a config folder that is read-only', async (args, t) => {
  const { home, configDir } = await createRig(t.onTestFinished, { paired: false });
  await mkdir(configDir, { mode: 0o555 });
  const { status, output } = await (await boundRunner(home))(configDir, ...args);
  t.expect(status).toBe(1);
  t.expect(output).toContain(`cannot write to its config folder ${configDir}: permission is denied`);
  t.expect(output).not.toContain('EACCES');
});

test.concurrent(
  'an agent is told of a config folder that cannot be used, and the report to share is not',
  async (t) => {
    const rig = await createRig(t.onTestFinished, { paired: false });
    await writeFile(rig.configDir, 'A file is in the way.');
    const { error } = await (await rig.relay()).call('list_folders');
    t.expect(error).toMatchObject({
      code: 'not_paired',
      message: t.expect.stringContaining(`folder ${rig.configDir}:`),
    });
    const { stdout } = await rig.run('doctor');
    t.expect(stdout).toContain('config folder');
    t.expect(stdout).not.toContain(rig.home);
  },
);

test.concurrent.for([['status'], ['search', 'tea'], ['read', 'm000000-1']])(
  '%s makes no pairing',
  async (args, t) => {
    const rig = await createRig(t.onTestFinished, { paired: false });
    t.expect(await rig.run(...args)).toMatchObject({
      status: 1,
      stderr: t.expect.stringContaining('mailsill pair'),
    });
    t.expect(await readdir(rig.home)).toEqual([]);
  },
);

test.concurrent(
  "a pairing that an agent's relay made moves with --port, until its code has been shown",
  async (t) => {
    const rig = await createRig(t.onTestFinished, { paired: false });
    const relay = await rig.relay();
    await until(async () => (await readdir(rig.configDir).catch(() => [])).join() === 'pairing.json');
    const port = await freePort();
    const code = await rig.pair('--port', String(port));
    t.expect(parsePairingCode(code).port).toBe(port);
    await rig.browser({}, code).reaches('connected');
    t.expect(await relay.call('list_folders')).toHaveProperty('tool');
    t.expect((await rig.run('pair', '--port', String(port - 1))).stderr).toContain('--reset');
  },
);
