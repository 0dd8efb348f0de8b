import { browser } from 'wxt/browser';
import { extract } from '../extraction/index.ts';
import { Link } from '../link/index.ts';
import { browserHttp } from '../providers/browser-http.ts';
import type { Provider } from '../providers/provider.ts';
import { systemClock } from '../sync/clock.ts';
import type { Attention } from './attention.ts';
import type { AppPlatform } from './platform.ts';
import type { SleepControl } from './sleep.ts';

const BADGES: Record<Attention['kind'], { text: string; color: string }> = {
  none: { text: '', color: '#5f6368' },
  paused: { text: 'off', color: '#5f6368' },
  needed: { text: '!', color: '#c5221f' },
};

export function browserPlatform(providers: Provider[], sleepControl: SleepControl): AppPlatform {
  const { version, host_permissions: origins } = browser.runtime.getManifest() as {
    version: string;
    host_permissions: string[];
  };
  let shown = '';
  return {
    providers,
    transport: browserHttp,
    clock: systemClock,
    browserName: `${/(Firefox|Chrome)\/\d+/.exec(navigator.userAgent)?.[0] ?? 'Unknown browser'}, Mailsill ${version}`,
    extract,
    createLink: (host) => new Link(host),
    keepAlive: () => void browser.runtime.getPlatformInfo(),
    sleepControl,
    showAttention: (attention) => {
      const title = { none: 'Mailsill', paused: 'Mailsill is paused', needed: 'Mailsill needs you' }[
        attention.kind
      ];
      const fullTitle = attention.kind === 'needed' ? `${title}: ${attention.reason}` : title;
      if (fullTitle === shown) return;
      shown = fullTitle;
      const { text, color } = BADGES[attention.kind];
      void browser.action.setBadgeText({ text });
      void browser.action.setBadgeBackgroundColor({ color });
      void browser.action.setTitle({ title: fullTitle });
    },
    hostAccess: () => browser.permissions.contains({ origins }),
    storage: async () => {
      const [{ usage }, persistent] = await Promise.all([
        navigator.storage.estimate(),
        navigator.storage.persisted(),
      ]);
      return { bytes: usage ?? null, persistent };
    },
  };
}
