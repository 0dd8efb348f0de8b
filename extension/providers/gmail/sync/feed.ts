/** Gmail's change feed, which is a hint: how it shows deletions and old versions is unknown. */
import { isWithin } from '../../../../shared/time-span.ts';
import type { RemoteMessage } from '../../../mail/model.ts';
import { hasFault } from '../../errors.ts';
import type { CacheView } from '../../provider.ts';
import { conversationOf, handleOf, messagesOf } from '../messages.ts';
import type { ThreadChange, ChangesReply } from '../replies/changes.ts';
import { ServerFault } from '../transport/failures.ts';
import type { Visit } from '../transport/visit.ts';
import type { GmailCheckpoint } from './checkpoint.ts';

/** A refusal costs a reload of Gmail's page, so a feed that keeps failing is left alone for a while. */
const MAX_FAILURES = 3;
const REST_MS = 3_600_000;

export type Feed = ChangesReply & { syncVersion: number };

/** A feed that only repeated the version it was asked from would pass for a quiet mailbox. Its counts give it away. */
const isStuck = ({ syncVersion, totals }: ChangesReply, { version, audit }: GmailCheckpoint): boolean =>
  syncVersion === version &&
  Object.entries(audit.totals).some(([label, total]) => (totals?.[label] ?? total) !== total);

/** The feed is null when Gmail refuses it or it is not understood; the poll then relies on listing. */
export async function readFeed(
  visit: Visit,
  checkpoint: GmailCheckpoint,
  since: number,
): Promise<{ feed: Feed | null; checkpoint: GmailCheckpoint }> {
  const now = visit.context.now();
  if (checkpoint.feedFailures >= MAX_FAILURES && isWithin(checkpoint.feedTriedAt, REST_MS, now)) {
    return { feed: null, checkpoint };
  }
  const reply = await visit.changes(since).catch((error: unknown) => {
    // If Gmail answers a version that is too old in such a way, waiting would never help.
    if (hasFault(error, 'protocol', 'too_large') || error instanceof ServerFault) return null;
    throw error;
  });
  if (!reply || reply.syncVersion === null || reply.syncVersion < since || isStuck(reply, checkpoint)) {
    return {
      feed: null,
      checkpoint: { ...checkpoint, feedFailures: checkpoint.feedFailures + 1, feedTriedAt: now },
    };
  }
  return {
    feed: { ...reply, syncVersion: reply.syncVersion },
    checkpoint: { ...checkpoint, feedFailures: 0 },
  };
}

/** The messages that the changes describe in full, and the dates of those that they only mention. */
export async function interpret(
  cache: CacheView,
  changes: ThreadChange[],
): Promise<{ messages: RemoteMessage[]; datesToCheck: number[] }> {
  const messages = messagesOf(changes.flatMap(({ thread }) => thread ?? []));
  const described = new Set(messages.map(({ remoteId }) => remoteId));
  const touched = new Set(changes.flatMap(({ touchedIds }) => touchedIds));
  const wholeRows = new Set(
    changes
      .filter(({ added, touchedIds }) => !added && touchedIds.length === 0)
      .map(({ threadId }) => threadId),
  );
  const cached = await cache.inThreads([...new Set(changes.map(({ threadId }) => conversationOf(threadId)))]);
  const mentioned = cached.filter(
    (message) =>
      touched.has(message.remoteId) ||
      (wholeRows.has(handleOf(message).rowId) && !described.has(message.remoteId)),
  );
  return {
    messages,
    datesToCheck: [
      ...mentioned.map(({ receivedAt }) => receivedAt),
      ...changes.flatMap(({ added }) => (added ? [added.dateMs] : [])),
    ],
  };
}
