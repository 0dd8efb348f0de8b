import { browser } from 'wxt/browser';
import { defineBackground } from 'wxt/utils/define-background';
import { App } from '../app/app.ts';
import { browserPlatform } from '../app/browser-platform.ts';
import { browserSpace } from '../app/browser-space.ts';
import { serveCommands } from '../control/channel.ts';
import { createProviders } from '../providers/index.ts';
import { Disk } from '../store/disk.ts';
import { Profile } from '../store/profile.ts';
import { systemClock } from '../sync/clock.ts';

// Every listener is added in the first turn: only those can start a background that the browser has stopped.
export default defineBackground(() => {
  const providers = createProviders();
  const profile = Profile.open(new Disk(browserSpace, systemClock.elapsed));
  const watching = providers.map(async (provider) =>
    provider.watchTabs?.({
      mayObserve: async () => (await profile).settings.consented,
      onSession: () => void app.then((started) => started.sessionChanged(provider.kind)),
    }),
  );
  const app: Promise<App> = Promise.all(watching).then(async () =>
    App.start(await profile, browserPlatform(providers)),
  );
  const wake = (): void => void app.then((started) => started.wake());

  serveCommands(app.then((started) => started.commands));
  browser.alarms.onAlarm.addListener(wake);
  // The browser gives a tab's URL only for the hosts that the extension has access to.
  browser.tabs.onUpdated.addListener((_id, { status }, { url }) => {
    if (status === 'complete' && url?.startsWith('https:'))
      void app.then((started) => started.mailPageLoaded());
  });
  browser.runtime.onStartup.addListener(wake);
  browser.runtime.onInstalled.addListener(({ reason }) => {
    if (reason === 'install') void browser.tabs.create({ url: '/welcome.html' });
  });
  void browser.alarms.create('wake', { periodInMinutes: 0.5 });
});
