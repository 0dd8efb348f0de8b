import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, CDPSession } from 'puppeteer-core';
import { browserProcesses } from './processes.ts';

const MB = 1e6;
const SAMPLE_GAP_MS = 200;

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

export interface MemoryUse {
  /** Objects, the buffers that they hold, and the browser's own objects for them. */
  heap: number;
  /** Resident in the background's process. It includes the browser's own code. */
  process: number;
}

async function heapMegabytes(session: CDPSession): Promise<number> {
  const { usedSize, backingStorageSize, embedderHeapUsedSize } = await session.send('Runtime.getHeapUsage');
  return (usedSize + backingStorageSize + embedderHeapUsedSize) / MB;
}

const extensionProcesses = (browser: Browser) =>
  browserProcesses(browser).filter(({ role }) => role === 'background');

const processMegabytes = (browser: Browser) =>
  Math.max(...extensionProcesses(browser).map(({ megabytes }) => megabytes));

export const idleMemory = (browser: Browser): Promise<MemoryUse> =>
  inspectBackground(browser, async (session) => {
    await session.send('HeapProfiler.collectGarbage');
    return { heap: await heapMegabytes(session), process: processMegabytes(browser) };
  });

/** The most that the background holds while `work` runs, with its garbage. */
export const peakMemory = (browser: Browser, work: () => Promise<unknown>): Promise<MemoryUse> =>
  inspectBackground(browser, async (session) => {
    const peak = { heap: 0, process: 0 };
    let working = true;
    const sample = async () => {
      for (let n = 0; working; n++) {
        peak.heap = Math.max(peak.heap, await heapMegabytes(session));
        if (n % 10 === 0) peak.process = Math.max(peak.process, processMegabytes(browser));
        await sleep(SAMPLE_GAP_MS);
      }
    };
    await Promise.all([work().finally(() => (working = false)), sample()]);
    return peak;
  });

/** What Chromium itself takes to wake a background, and to hold one: the figures of an extension that does nothing. */
export async function measureEmptyExtension(browser: Browser, dir: string, stop: () => Promise<void>) {
  const manifest = {
    manifest_version: 3,
    name: 'Empty',
    version: '1',
    background: { service_worker: 'worker.js' },
  };
  await mkdir(dir, { recursive: true });
  await writeFile(join(dir, 'manifest.json'), JSON.stringify(manifest));
  await writeFile(
    join(dir, 'worker.js'),
    'chrome.runtime.onMessage.addListener((_, __, reply) => reply(1));',
  );
  const others = extensionProcesses(browser).map(({ pid }) => pid);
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
  const own = extensionProcesses(browser).find(({ pid }) => !others.includes(pid));
  await browser.uninstallExtension(id);
  return { wakes, process: own?.megabytes ?? NaN };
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
