import type { HeaderView } from '../store/views.ts';
import type { Mailbox } from './mailbox.ts';

/** Polls them all. It fails only if every one does; otherwise `sync_trust` tells which are behind. */
export async function refreshAny(mailboxes: Mailbox<HeaderView>[], signal: AbortSignal): Promise<void> {
  const oneIsDone = new AbortController();
  const outcomes = await Promise.allSettled(
    mailboxes.map((mailbox) => mailbox.refresh(signal, oneIsDone.signal).then(() => oneIsDone.abort())),
  );
  const failures = outcomes.filter((outcome) => outcome.status === 'rejected');
  if (failures[0] && failures.length === outcomes.length) throw failures[0].reason;
}
