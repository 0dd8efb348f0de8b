import type { VNode } from 'preact';
import { browser } from 'wxt/browser';
import { anyWebmail, type ProviderInfo } from '../../../shared/provider-info.ts';
import { ActionButton } from '../kit/button.tsx';
import { Notice } from '../kit/notice.tsx';

function requestAccess(): Promise<boolean> {
  const { host_permissions: origins } = browser.runtime.getManifest() as { host_permissions: string[] };
  return browser.permissions.request({ origins });
}

export function HostAccessNotice({ providers }: { providers: ProviderInfo[] }): VNode {
  return (
    <Notice tone="danger" title="Mailsill may not open your mail sites">
      <p>The browser withholds its access to {anyWebmail(providers)}, so new mail cannot be read.</p>
      <div class="row">
        <ActionButton work={requestAccess}>Allow access</ActionButton>
      </div>
    </Notice>
  );
}
