import type { ProviderKind } from '../../shared/account.ts';
import { DEFAULT_PACE, type Pace, type Settings } from '../store/settings.ts';

export const paceOf = ({ pace }: Settings, provider: ProviderKind): Pace => ({
  ...DEFAULT_PACE[provider],
  ...pace[provider],
});

/** What to store as `pace` after this change. Read it through `paceOf`, which fills the gaps. */
export function paceWith(settings: Settings, changed: ProviderKind, change: Partial<Pace>): Settings['pace'] {
  const ownValues = (provider: ProviderKind): Partial<Pace> => {
    const defaults = new Map(Object.entries(DEFAULT_PACE[provider]));
    const pace = { ...paceOf(settings, provider), ...(provider === changed && change) };
    return Object.fromEntries(Object.entries(pace).filter(([name, value]) => value !== defaults.get(name)));
  };
  return { gmail: ownValues('gmail'), outlook: ownValues('outlook') };
}
