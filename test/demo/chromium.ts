import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { launch } from 'puppeteer-core';
import { commonLaunchOptions, type Driver, type LaunchRequest } from './driver.ts';
import { isRoot } from './find-browser.ts';

export async function launchChromium(request: LaunchRequest): Promise<Driver> {
  const { hosts, port, spki } = request.server;
  const rules = [
    ...hosts.map((host) => `MAP ${host} 127.0.0.1:${port}`),
    'MAP * ~NOTFOUND',
    'EXCLUDE 127.0.0.1',
  ];
  // While the version is the same, Chromium would go on running the background of an older build.
  await rm(join(request.userDataDir, 'Default', 'Service Worker'), { recursive: true, force: true });
  const browser = await launch({
    ...commonLaunchOptions(request),
    pipe: true,
    enableExtensions: true,
    // Otherwise the driver is sent a copy of each request that a mail tab makes.
    networkEnabled: false,
    args: [
      `--host-resolver-rules=${rules.join(', ')}`,
      `--ignore-certificate-errors-spki-list=${spki}`,
      '--no-proxy-server',
      '--disable-quic',
      '--disable-component-update',
      // Chromium refuses to start its sandbox as root.
      ...(isRoot() ? ['--no-sandbox'] : []),
    ],
  });
  try {
    // The id follows from the folder's path, so a kept profile finds its storage again.
    const id = await browser.installExtension(request.extensionDir);
    return {
      browser,
      origin: `chrome-extension://${id}`,
      navigate: async (page, url) => void (await page.goto(url)),
      async stopBackground(page) {
        const session = await page.createCDPSession();
        await session.send('ServiceWorker.enable');
        await session.send('ServiceWorker.stopAllWorkers');
        await session.detach();
      },
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
