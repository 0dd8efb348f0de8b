import type { Step } from '../../provider.ts';
import { ALL_MAIL, SPAM, TRASH } from '../labels.ts';
import { messagesOf } from '../messages.ts';
import type { Visit } from '../transport/visit.ts';
import { withViewOf } from './audit.ts';
import { NEWEST, type GmailCheckpoint } from './checkpoint.ts';
import { deletedAmong, foldersFor } from './compare.ts';
import { afterNaming } from './hidden-labels.ts';
import { gapsIn, listWindow, nextWithin, type DateWindow } from './windows.ts';

export type GmailStep = Step & { checkpoint: GmailCheckpoint };

/** Gmail counts conversations; the window shows how many messages one has. */
function estimateTotal({ totals, threads, next }: DateWindow, messages: number): number | undefined {
  if (!next) return messages;
  if (totals?.[ALL_MAIL] === undefined) return undefined;
  const conversations = totals[ALL_MAIL] + (totals[SPAM] ?? 0) + (totals[TRASH] ?? 0);
  return Math.round((conversations * messages) / threads.length);
}

/** Gives every message, even one that the cache has: a fresh start may be meant to undo a hiding rule. */
export async function backfill(visit: Visit, checkpoint: GmailCheckpoint): Promise<GmailStep> {
  const { context } = visit;
  const window = await listWindow(visit, checkpoint.backfill ?? NEWEST);
  // After a fresh start, the cache may hold mail that has been deleted since.
  const removed = await deletedAmong(visit, window, await context.cache.between(window.after, window.before));
  if (!window.anchored || removed.length > 0) await visit.confirmOwner();

  const messages = messagesOf(window.threads);
  const next = nextWithin(window, context.notBefore);
  const reached = Math.min(window.after + 1, checkpoint.completeSince ?? context.now());
  const completeSince = next ? reached : context.notBefore;
  const skipped = checkpoint.skipped + gapsIn(window);
  const estimatedTotal = window.at.before === null ? estimateTotal(window, messages.length) : undefined;
  return afterNaming(context, {
    checkpoint: {
      ...checkpoint,
      version: checkpoint.version ?? window.syncVersion,
      backfill: next,
      completeSince,
      skipped,
      audit: { ...withViewOf(checkpoint.audit, window), listedAt: context.now() },
    },
    folders: foldersFor(context, window, messages),
    messages,
    removed,
    completeSince,
    ...(estimatedTotal !== undefined && { estimatedTotal }),
    unreadable: skipped,
    done: next === null,
  });
}
