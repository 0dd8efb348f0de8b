import { errorOf, valueOf } from '../../shared/result.ts';
import type { Command } from '../demo/session.ts';
import { CannotCompare, type Borrow } from './borrow.ts';
import { FIGURES, type Tool } from './figures.ts';

export type Comparison = { name: string } & ({ webmail: number; cache: number } | { whyNot: string });

export const differs = (each: Comparison): boolean => 'webmail' in each && each.webmail !== each.cache;

/** After these, more requests could harm the account. */
const STOPPING = ['locked_out', 'throttled', 'signed_out'];

/** Compares the one account's cache with its webmail. */
export async function compare(command: Command, borrow: Borrow, since: number): Promise<Comparison[]> {
  const tool: Tool = async (name, args) => {
    const result = await command('tryTool', name, args);
    const error = errorOf(result);
    if (error) throw new CannotCompare(`${name} failed with ${error.code}.`);
    return valueOf(result);
  };
  const [account] = (await command('status')).accounts;
  let refusal = STOPPING.includes(account?.problem?.kind ?? '') ? 'The webmail has stopped the sync.' : null;
  const comparisons: Comparison[] = [];
  for (const { name, count } of FIGURES[account?.provider ?? ''] ?? []) {
    const attempt = async (): Promise<Comparison> => ({ name, ...(await count(borrow, tool, since)) });
    try {
      if (refusal) throw new CannotCompare(refusal);
      const first = await attempt();
      // Mail may have come since the last poll.
      if (differs(first)) await command('tryTool', 'list_folders', { refresh: true });
      comparisons.push(differs(first) ? await attempt() : first);
    } catch (error) {
      // Any other error's text could quote the reply.
      const whyNot =
        error instanceof CannotCompare ? error.message : 'The webmail gave no reply that could be read.';
      if (!(error instanceof CannotCompare) || /status \d/.test(whyNot))
        refusal = 'An earlier request was refused.';
      comparisons.push({ name, whyNot });
    }
  }
  return comparisons;
}
