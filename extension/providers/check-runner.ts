import type { CheckStep } from '../../shared/self-check.ts';
import { ProviderError, type ProviderFault } from './errors.ts';
import { ReplyShapeError } from './reply-shape.ts';

/** A plain string is the detail of a step that went well. */
export type CheckOutcome = string | Omit<CheckStep, 'name'>;

export interface Check {
  name: string;
  run(): Promise<CheckOutcome>;
  /** Later checks are skipped when this one fails. */
  essential?: boolean;
}

export const skipped = (detail: string): CheckOutcome => ({ status: 'skipped', detail });

/** After these, more requests could only harm the account or fail in the same way. */
const STOPPING: ReadonlySet<ProviderFault> = new Set(['signed_out', 'locked_out', 'busy']);

function remedyFor(fault: ProviderFault, webmail: string): string {
  switch (fault) {
    case 'signed_out':
      return `Sign in to ${webmail} in this browser, then run the check again.`;
    case 'no_tab':
      return `Open ${webmail} in a tab, then run the check again.`;
    case 'network':
      return `Check the connection and that ${webmail} opens in a tab, then run the check again.`;
    case 'busy':
      return 'Wait a few minutes, then run the check again.';
    case 'locked_out':
      return `Open ${webmail} in a tab and follow what it asks. Wait an hour before another check.`;
    default:
      return `${webmail} may have changed. Share this report in a bug report: it holds no mail.`;
  }
}

/** Runs the checks in order. A ProviderError becomes a failed step; any other rejection passes through. */
export async function runChecks(webmail: string, checks: Check[]): Promise<CheckStep[]> {
  const steps: CheckStep[] = [];
  let stopped = false;
  for (const check of checks) {
    const { name } = check;
    if (stopped) {
      steps.push({ name, status: 'skipped', detail: 'An earlier step failed.' });
      continue;
    }
    try {
      const outcome = await check.run();
      steps.push(
        typeof outcome === 'string' ? { name, status: 'ok', detail: outcome } : { name, ...outcome },
      );
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      steps.push({
        name,
        status: 'failed',
        detail: error.message,
        remedy: remedyFor(error.fault, webmail),
        ...(error instanceof ReplyShapeError && { shape: error.shape }),
      });
      stopped = check.essential === true || STOPPING.has(error.fault);
    }
  }
  return steps;
}
