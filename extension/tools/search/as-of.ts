/** `as_of` names a moment by how much each account had taken in. Nothing is kept elsewhere, so it survives a restart. */
import { ToolError } from '../../../shared/errors.ts';
import { hash53 } from '../../../shared/ids.ts';
import { readsContent, readsDetails, type Filter, type SinceFilter } from '../../search/query/query.ts';
import type { Arrivals } from '../../store/records.ts';

interface Counted {
  address: string;
  tag: string;
  /** The metadata tool knows nothing of bodies. */
  arrivals: Omit<Arrivals, 'filled'> & Partial<Arrivals>;
}

/** An account's part is its name and these counts, between points. */
const KINDS = ['shown', 'amended', 'filled'] as const;
const PART = /^[\da-z]{5}(?:\.[\da-z]{1,7}){2,3}$/;

/** An account that is removed and added again has another name, since its counts start anew. */
const nameOf = ({ tag, arrivals }: Counted): string =>
  hash53(`${tag} ${arrivals.origin}`).toString(36).padStart(5, '0').slice(-5);

export function asOf(accounts: Counted[]): string {
  const partOf = (account: Counted): string =>
    [nameOf(account), ...KINDS.flatMap((kind) => account.arrivals[kind]?.toString(36) ?? [])].join('.');
  return accounts.map(partOf).join('-');
}

/** `filters` are the search's others. The earlier search may have missed mail whose details or body had not come. */
export function sinceFilter(
  text: string,
  accounts: Counted[],
  filters: Filter[],
  warnings: Set<string>,
): SinceFilter {
  const parts = text.toLowerCase().split('-');
  if (!parts.every((part) => PART.test(part))) {
    const hint = 'Pass the as_of of an earlier search exactly as it came. For a date, use after.';
    throw new ToolError('invalid_input', 'since: This is not an as_of.', hint);
  }
  const matters = { shown: true, amended: filters.some(readsDetails), filled: filters.some(readsContent) };
  const counts: SinceFilter['counts'] = new Map();
  for (const account of accounts) {
    const given = parts
      .find((part) => part.startsWith(nameOf(account)))
      ?.split('.')
      .slice(1);
    if (!given) {
      warnings.add(
        `${account.address}: that as_of does not cover it, so all its mail counts as stored since.`,
      );
      continue;
    }
    const known = KINDS.filter((kind, i) => matters[kind] && i < given.length && kind in account.arrivals);
    counts.set(
      account.tag,
      known.map((kind) => [kind, parseInt(given[KINDS.indexOf(kind)] ?? '', 36)]),
    );
  }
  return { kind: 'since', counts };
}
