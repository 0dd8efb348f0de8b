import type { Pace, ProviderInfo } from '../../shared/provider-info.ts';
import type { Settings } from '../store/settings.ts';

export const paceOf = ({ pace }: Settings, { kind, defaultPace }: ProviderInfo): Pace => ({
  ...defaultPace,
  ...pace[kind],
});

/** What to store as `pace` after this change. Read it through `paceOf`, which fills the gaps. */
export function paceWith(
  settings: Settings,
  provider: ProviderInfo,
  change: Partial<Pace>,
): Settings['pace'] {
  const defaults = new Map(Object.entries(provider.defaultPace));
  const values = Object.entries({ ...paceOf(settings, provider), ...change });
  const own = Object.fromEntries(values.filter(([name, value]) => value !== defaults.get(name)));
  return { ...settings.pace, [provider.kind]: own };
}
