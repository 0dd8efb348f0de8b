/** `as_of` names a moment by how much each account had taken in. Nothing is kept elsewhere, so it survives a restart. */
import { ToolError } from '../../../shared/errors.ts';
import { hash53 } from '../../../shared/ids.ts';
import type { SinceFilter } from '../../search/query/query.ts';
import type { Arrivals } from '../../store/records.ts';

interface Counted {
  address: string;
  tag: string;
  /** The metadata tool knows nothing of bodies. */
  arrivals: Omit<Arrivals, 'filled'> & Partial<Arrivals>;
}

const PART = /^([\da-z]{5})\.([\da-z]{1,7})(?:\.([\da-z]{1,7}))?$/;

/** An account that is removed and added again has another name, since its counts start anew. */
const nameOf = ({ tag, arrivals }: Counted): string =>
  hash53(`${tag} ${arrivals.origin}`).toString(36).padStart(5, '0').slice(-5);

export function asOf(accounts: Counted[]): string {
  const parts = accounts.map((account) => {
    const { shown, filled } = account.arrivals;
    return [nameOf(account), shown.toString(36), filled?.toString(36) ?? []].flat().join('.');
  });
  return parts.join('-');
}

export function sinceFilter(
  text: string,
  accounts: Counted[],
  withBodies: boolean,
  warnings: Set<string>,
): SinceFilter {
  const parts = text
    .toLowerCase()
    .split('-')
    .map((part) => PART.exec(part));
  if (parts.includes(null)) {
    const hint = 'Pass the as_of of an earlier search exactly as it came. For a date, use after.';
    throw new ToolError('invalid_input', 'since: This is not an as_of.', hint);
  }
  const counts: SinceFilter['counts'] = new Map();
  for (const account of accounts) {
    const [, , shown, filled] = parts.find((part) => part?.[1] === nameOf(account)) ?? [];
    if (shown)
      counts.set(account.tag, {
        shown: parseInt(shown, 36),
        filled: filled ? parseInt(filled, 36) : Infinity,
      });
    else
      warnings.add(
        `${account.address}: that as_of does not cover it, so all its mail counts as stored since.`,
      );
  }
  return { kind: 'since', counts, withBodies };
}
