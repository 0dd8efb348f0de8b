import { execFile } from 'node:child_process';
import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Browser, CDPSession } from 'puppeteer-core';

const MB = 1e6;

/** Chromium only. The debugger lets go again, so that the worker can be stopped. */
export async function inspectBackground<Value>(
  browser: Browser,
  work: (session: CDPSession) => Promise<Value>,
) {
  const target = await browser.waitForTarget(
    (one) => one.type() === 'service_worker' && one.url().startsWith('chrome-extension:'),
  );
  const session = await target.createCDPSession();
  try {
    return await work(session);
  } finally {
    await session.detach();
  }
}

/** Objects, the buffers that they hold, and the browser's own objects for them. */
export async function heapMegabytes(session: CDPSession): Promise<number> {
  const { usedSize, backingStorageSize, embedderHeapUsedSize } = await session.send('Runtime.getHeapUsage');
  return (usedSize + backingStorageSize + embedderHeapUsedSize) / MB;
}

/** Resident in each of Chromium's processes for extensions, by process id. It includes the browser's own code. */
async function extensionProcesses(browser: Browser): Promise<Map<string, number>> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pgid=,rss=,pid=,args=']);
  const own = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  const sizes = own.filter(
    ([group, , ...args]) => Number(group) === browser.process()?.pid && args.includes('--extension-process'),
  );
  return new Map(sizes.map(([, kilobytes, pid]) => [pid!, (Number(kilobytes) * 1024) / MB]));
}

export const processMegabytes = async (browser: Browser) =>
  Math.max(...(await extensionProcesses(browser)).values());

/** What Chromium itself takes to wake a background, and to hold one: the figures of an extension that does nothing. */
export async function measureEmptyExtension(browser: Browser, dir: string, stop: () => Promise<void>) {
  const manifest = {
    manifest_version: 3,
    name: 'Empty',
    version: '1',
    background: { service_worker: 'worker.js' },
  };
  await mkdir(dir);
  await writeFile(join(dir, 'manifest.json'), JSON.stringify(manifest));
  await writeFile(
    join(dir, 'worker.js'),
    'chrome.runtime.onMessage.addListener((_, __, reply) => reply(1));',
  );
  const others = await extensionProcesses(browser);
  const id = await browser.installExtension(dir);
  const page = await browser.newPage();
  await page.goto(`chrome-extension://${id}/manifest.json`);
  const wakes: number[] = [];
  while (wakes.length < 10) {
    await stop();
    await sleep(1000);
    const start = performance.now();
    await page.evaluate('chrome.runtime.sendMessage(1)');
    wakes.push(performance.now() - start);
  }
  const own = [...(await extensionProcesses(browser))].find(([pid]) => !others.has(pid));
  return { wakes, process: own?.[1] ?? NaN };
}

/** The lengths of the files whose paths fit. */
export async function diskMegabytes(dir: string, fits: RegExp): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(dir, { recursive: true })) {
    // The browser may remove a file meanwhile.
    const info = fits.test(name) ? await stat(join(dir, name)).catch(() => null) : null;
    if (info?.isFile()) bytes += info.size;
  }
  return bytes / MB;
}
