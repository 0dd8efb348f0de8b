import { ProviderError } from '../errors.ts';
import { isRefusal } from './faults.ts';
import type { OutlookProperty } from './properties.ts';

/** How one kind of request must be worded for this server. */
export interface Dialect {
  names: string[];
  /** The optional properties that the server knows under neither name. */
  dropped: OutlookProperty[];
}

export const usualDialect = (properties: OutlookProperty[]): Dialect => ({
  names: properties.map((property) => property.name),
  dropped: [],
});

/**
 * After the server called a request malformed, finds a wording that `attempt` gets through with: the short names,
 * and then each property on its own. It resolves to null if none does.
 */
export async function findDialect(
  properties: OutlookProperty[],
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
  const short = { ...usual, names: properties.map((property) => property.shortName) };
  // A 400 that does not come again must not cost a property.
  if (await works(usual)) return usual;
  if (properties.length > 0 && (await works(short))) return short;

  const mixed: Dialect = { ...usual, names: [] };
  const accepts = (name: string): Promise<boolean> => works({ ...usual, names: [...mixed.names, name] });
  let missing: OutlookProperty | undefined;
  for (const property of properties) {
    if (await accepts(property.name)) mixed.names.push(property.name);
    else if (await accepts(property.shortName)) mixed.names.push(property.shortName);
    else if (property.required) {
      missing = property;
      break;
    } else mixed.dropped.push(property);
  }
  if (!missing && properties.length > 0) return mixed;
  if (missing && mixed.names.length > 0) {
    throw new ProviderError('protocol', `Outlook does not accept the property ${missing.name}.`);
  }
  return null;
}
