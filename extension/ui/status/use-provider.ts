import { useEffect, useState } from 'preact/hooks';
import type { ProviderKind } from '../../../shared/account.ts';
import type { ProviderInfo } from '../../../shared/provider-info.ts';
import { send } from '../../control/channel.ts';

/** A provider's data never changes, so it is read once. The page's own reading of the status reports a failure. */
export function useProvider(kind: ProviderKind): ProviderInfo | undefined {
  const [providers, setProviders] = useState<ProviderInfo[]>([]);
  useEffect(() => {
    send('status').then(
      (status) => setProviders(status.providers),
      () => undefined,
    );
  }, []);
  return providers.find((provider) => provider.kind === kind);
}
