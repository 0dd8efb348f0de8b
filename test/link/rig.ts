// The real bundled relay and the extension's real Link, with a made-up extension behind it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Link, type LinkHost } from '../../extension/link/index.ts';
import { buildRelay } from '../../scripts/build-relay.ts';
import { parsePairingCode } from '../../shared/link/pairing-code.ts';
import { jsonResult } from '../../shared/result.ts';
import { RelayProcess } from './relay-process.ts';

/** The default settings, as an extension reports them. */
export const LIMITS = { masking: true, allowDrafts: false, notBefore: null, rules: [] };

type Finished = typeof onTestFinished;

export const until = <T>(check: () => T | Promise<T>, timeout = 20_000) =>
  vi.waitUntil(check, { timeout, interval: 20 });

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

class ExtensionSocket extends WebSocket {
  constructor(url: string) {
    super(url, { origin: 'chrome-extension://abcdefghijklmnopabcdefghijklmnop' });
  }
}

/** A home folder and config folder of its own, and everything started in them, all removed after the test. */
export async function createRig(finished: Finished = onTestFinished, { paired = true } = {}) {
  const bundle = await buildRelay();
  const home = await mkdtemp(join(tmpdir(), 'mailsill test '));
  const configDir = join(home, 'relay');
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  const relays: RelayProcess[] = [];
  const links: Link[] = [];
  finished(async () => {
    links.forEach((link) => link.setPairing(null));
    await Promise.all(relays.map((relay) => relay.kill()));
    await rm(home, { recursive: true, force: true });
  });

  const argv = (args: string[]) => [bundle, '--config-dir', configDir, ...args];
  const run = (...args: string[]) =>
    new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(process.execPath, argv(args), { env }, (error, stdout, stderr) =>
        resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
      );
      child.stdin?.end();
    });
  const pair = async (...args: string[]): Promise<string> =>
    JSON.parse((await run('pair', '--json', ...args)).stdout).code;
  const code = paired ? await pair('--port', String(await freePort())) : '';

  function start(...args: string[]) {
    const relay = new RelayProcess(spawn(process.execPath, argv(args), { env }));
    relays.push(relay);
    return relay;
  }

  /** By default it answers each call with the request itself. */
  function browser(host: Partial<LinkHost> = {}, pairingCode = code) {
    const calls: Parameters<LinkHost['call']>[0][] = [];
    const link = new Link(
      {
        accounts: () => [{ address: 'me@example.com', mode: 'full', limits: LIMITS }],
        selfCheck: async () => [],
        keepAlive() {},
        onStatus() {},
        ...host,
        async call(request, signal) {
          calls.push(request);
          return host.call ? host.call(request, signal) : jsonResult(request);
        },
      },
      ExtensionSocket,
    );
    links.push(link);
    link.setPairing(pairingCode);
    return { link, calls, reaches: (state: string) => until(() => link.status.state === state) };
  }

  return {
    home,
    configDir,
    code,
    get pairing() {
      return parsePairingCode(code);
    },
    run,
    pair,
    start,
    relay: (...args: string[]) => start(...args).initialize(),
    browser,
  };
}
