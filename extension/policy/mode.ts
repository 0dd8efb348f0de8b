import { Flag } from '../store/flags.ts';
import type { Batch } from '../store/batch.ts';
import type { AccountPolicy } from '../store/settings.ts';

/** Whether a request that returns a body may be made at all. */
export function mayFetchBodies(policy: AccountPolicy): boolean {
  return policy.mode === 'full' || policy.completeHeaders;
}

/**
 * An address rule covers recipients too, which a Gmail list does not name. Where they are going to be fetched,
 * the message is kept as a marker until then, so that it never shows and is then taken back.
 */
export function waitsForRecipients(policy: AccountPolicy): boolean {
  return mayFetchBodies(policy) && policy.rules.some((rule) => rule.kind === 'address');
}

/** Sets whether a visible message still needs a request for its details. */
export function updatePending(batch: Batch, key: number): void {
  const { policy } = batch.state;
  const needsBody = policy.mode === 'full' && !batch.has(key, Flag.bodyStored);
  const needsHeaders = mayFetchBodies(policy) && !batch.has(key, Flag.headersComplete);
  batch.setFlag(key, Flag.pending, needsBody || needsHeaders);
}
