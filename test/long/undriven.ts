import { spawn } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Chain } from '../demo/chain.ts';
import type { Cleanup } from '../demo/cleanup.ts';
import { findBrowser } from '../demo/find-browser.ts';
import { startPlainChromium } from '../demo/plain-chromium.ts';
import { until } from '../demo/wait.ts';
import { RelayProcess } from '../link/relay-process.ts';
import { serve, type Webmail } from '../webmail/index.ts';

/**
 * Ends a chain's relay, and starts its Chromium again with no driver, which would keep the background from stopping.
 * It resolves to a function that says whether the background runs. That reads a list, and attaches to nothing.
 */
export async function restartUndriven(chain: Chain, webmail: Webmail, cleanup: Cleanup, tabs: string[] = []) {
  await chain.client.close();
  await chain.closeBrowser();
  const userDataDir = join(chain.profileDir, 'chromium');
  const portFile = join(userDataDir, 'DevToolsActivePort');
  await rm(portFile, { force: true });
  const server = await cleanup.open(() => serve(webmail));
  const executablePath = await findBrowser('chromium');
  const args = [
    `--load-extension=${join(chain.profileDir, 'chromium-extension')}`,
    '--remote-debugging-port=0',
  ];
  await cleanup.open(() => startPlainChromium({ executablePath, userDataDir, headed: false, server, args }));
  const port = parseInt(await until('Chromium to start', () => readFile(portFile, 'utf8').catch(() => '')));

  const ask = (path: string, method = 'GET') => fetch(`http://127.0.0.1:${port}/json/${path}`, { method });
  async function find(file: string) {
    const targets: { id: string; url: string }[] = await (await ask('list')).json();
    return targets.find(({ url }) => url.startsWith('chrome-extension:') && url.endsWith(file));
  }
  const backgroundRuns = async () => (await find('/background.js')) !== undefined;
  // Loading it in this way counts as installing it, and an open page of its own keeps the background up.
  await ask(`close/${(await until('the guide', () => find('/welcome.html'))).id}`);
  for (const url of tabs) await ask(`new?${url}`, 'PUT');
  return backgroundRuns;
}

export async function startRelay(path: string, { configDir }: Chain, cleanup: Cleanup) {
  const relay = new RelayProcess(spawn(process.execPath, [path, '--config-dir', configDir]));
  await cleanup.open(() => ({ close: () => relay.kill() }));
  return relay.initialize();
}
