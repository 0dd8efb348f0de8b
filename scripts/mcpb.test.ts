import { spawn } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../package.json';
import server from '../server.json';
import { RelayProcess } from '../test/link/relay-process.ts';
import { createRig } from '../test/link/rig.ts';
import { buildMcpb } from './mcpb.ts';

test('the unpacked MCP bundle starts as its manifest says', async () => {
  const { home, configDir } = await createRig();
  const files = unzipSync(await buildMcpb());
  for (const [path, bytes] of Object.entries(files)) {
    await mkdir(dirname(join(home, path)), { recursive: true });
    await writeFile(join(home, path), bytes);
  }
  const args = JSON.parse(strFromU8(files['manifest.json']!)).server.mcp_config.args.map((arg: string) =>
    arg.replace('${__dirname}', home).replace('${user_config.access}', 'Metadata'),
  );
  const relay = new RelayProcess(spawn(process.execPath, [...args, '--config-dir', configDir]));
  onTestFinished(() => relay.kill());
  await relay.initialize();
  expect((await relay.request('tools/list')).result.tools).toHaveLength(4);
});

test('server.json describes this version of this package', () => {
  const { name, version, mcpName } = manifest;
  expect(server).toMatchObject({ name: mcpName, version, packages: [{ identifier: name, version }] });
  expect(server.description.length).toBeLessThanOrEqual(100);
});
