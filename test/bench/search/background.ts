import { execFile } from 'node:child_process';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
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

/** Resident in Chromium's process for the extension, the browser's own code included. */
export async function processMegabytes(browser: Browser): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pgid=,rss=,args=']);
  const own = stdout.split('\n').map((line) => line.trim().split(/\s+/));
  const sizes = own.filter(
    ([group, , ...args]) => Number(group) === browser.process()?.pid && args.includes('--extension-process'),
  );
  return (Math.max(...sizes.map(([, kilobytes]) => Number(kilobytes))) * 1024) / MB;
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
