import type { ProviderKind } from '../../shared/account.ts';
import { DEFAULT_SETTINGS, type Pace, type Settings } from '../store/settings.ts';

// Only the values that differ from the defaults are stored, so that a later release can improve the others.

export const paceOf = ({ pace }: Settings, provider: ProviderKind): Pace => ({
  ...DEFAULT_SETTINGS.pace[provider],
  ...pace[provider],
});

/** What to store as `pace` after this change. Read it through `paceOf`, which fills the gaps. */
export function paceWith(settings: Settings, changed: ProviderKind, change: Partial<Pace>): Settings['pace'] {
  const ownValues = (provider: ProviderKind): Partial<Pace> => {
    const defaults = new Map(Object.entries(DEFAULT_SETTINGS.pace[provider]));
    const pace = { ...paceOf(settings, provider), ...(provider === changed && change) };
    return Object.fromEntries(Object.entries(pace).filter(([name, value]) => value !== defaults.get(name)));
  };
  return { gmail: ownValues('gmail'), outlook: ownValues('outlook') } as Settings['pace'];
}
