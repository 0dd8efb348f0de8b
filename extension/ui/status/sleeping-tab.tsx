import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { browser, type Browser } from 'wxt/browser';
import { allHostsOf, originsOf, type ProviderInfo } from '../../../shared/provider-info.ts';
import { ActionButton } from '../kit/button.tsx';

type Tab = Browser.tabs.Tab;

/** A sleeping tab at one of the provider's hosts that has none awake. The browser shows only hosts with access. */
async function sleepingTab(provider: ProviderInfo): Promise<Tab | undefined> {
  const tabs = await browser.tabs.query({ url: originsOf(allHostsOf(provider)) });
  const hostOf = ({ url }: Tab): string => (url ? new URL(url).host : '');
  const awake = new Set(tabs.filter((tab) => !tab.discarded && !tab.frozen).map(hostOf));
  return tabs.find((tab) => !awake.has(hostOf(tab)));
}

export function useSleepingTab(provider: ProviderInfo | undefined): Tab | undefined {
  const [tab, setTab] = useState<Tab>();
  useEffect(() => {
    if (!provider) return setTab(undefined);
    const look = (): void => void sleepingTab(provider).then(setTab);
    const timer = window.setInterval(look, 1000);
    look();
    return () => window.clearInterval(timer);
  }, [provider?.kind]);
  return tab;
}

/** Showing a tab thaws it, or loads it again if it was discarded. A reload could lose what the person was writing. */
export function WakeButton({ tab, provider }: { tab: Tab; provider: ProviderInfo }): VNode {
  const wake = (): Promise<unknown> =>
    Promise.all([
      browser.tabs.update(tab.id, { active: true }),
      browser.windows.update(tab.windowId, { focused: true }),
    ]);
  return (
    <ActionButton name="wake" work={wake}>
      Wake the {provider.name} tab
    </ActionButton>
  );
}

export const asleep = ({ name }: ProviderInfo): string => `The browser has put the ${name} tab to sleep.`;
