import { ProviderError } from '../errors.ts';
import { isRefusal } from './faults.ts';
import type { Property } from './properties.ts';
import { CURRENT_VERSION } from './transport.ts';

const OLD_VERSION = 'Exchange2013';

/** How one kind of request must be worded for this server. */
export interface Dialect {
  version: string;
  names: string[];
  /** The optional properties that the server knows under neither name. */
  dropped: Property[];
}

export const usualDialect = (properties: Property[]): Dialect => ({
  version: CURRENT_VERSION,
  names: properties.map((property) => property.name),
  dropped: [],
});

/**
 * After a request was called wrong, finds a wording that `attempt` gets through with: the short names, then each property on its
 * own, then the older version. That comes last because its ids may change on a move. Null if none does.
 */
export async function findDialect(
  properties: Property[],
  attempt: (dialect: Dialect) => Promise<unknown>,
): Promise<Dialect | null> {
  const works = async (dialect: Dialect): Promise<boolean> => {
    try {
      await attempt(dialect);
      return true;
    } catch (error) {
      if (isRefusal(error, 'bad_request')) return false;
      if (isRefusal(error, 'cut_off', 'crashed')) return true;
      throw error;
    }
  };
  const usual = usualDialect(properties);
  const old = { ...usual, version: OLD_VERSION };
  const short = { ...usual, names: properties.map((property) => property.shortName) };
  // A 400 that does not come again must not cost a property.
  if (await works(usual)) return usual;
  if (properties.length > 0 && (await works(short))) return short;

  const mixed: Dialect = { ...usual, names: [] };
  const accepts = (name: string): Promise<boolean> => works({ ...usual, names: [...mixed.names, name] });
  let missing: Property | undefined;
  for (const property of properties) {
    if (await accepts(property.name)) mixed.names.push(property.name);
    else if (await accepts(property.shortName)) mixed.names.push(property.shortName);
    else if (property.required) {
      missing = property;
      break;
    } else mixed.dropped.push(property);
  }
  const isUsable = !missing && properties.length > 0;
  if (isUsable && mixed.dropped.length === 0) return mixed;
  if (await works(old)) return old;
  if (isUsable) return mixed;
  if (missing && mixed.names.length > 0) {
    throw new ProviderError('protocol', `Outlook does not accept the property ${missing.name}.`);
  }
  return null;
}
