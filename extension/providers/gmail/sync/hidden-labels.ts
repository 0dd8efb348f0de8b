/** Mail that has been moved under a hiding rule is found by listing that label, long before a sweep would come to it. */
import type { CountGap } from '../../counts.ts';
import { hasFault } from '../../errors.ts';
import type { SourceContext } from '../../provider.ts';
import { isBroken } from '../transport/outage.ts';
import type { Visit } from '../transport/visit.ts';
import { sweepFound, withMismatch } from './audit.ts';
import type { GmailStep } from './backfill.ts';
import { NEWEST, type GmailCheckpoint, type Move } from './checkpoint.ts';
import { changesIn } from './compare.ts';
import { isCounted, labelGap } from './label-counts.ts';
import { nextWithin, tryWindow } from './windows.ts';

/** Notes the hidden labels whose gap has grown since it was `before`, and after a bulk change those without a count. */
export function withGrownLabels(
  { cache, hiddenFolderIds = [] }: SourceContext,
  checkpoint: GmailCheckpoint,
  before: CountGap,
  move: Move | null,
): GmailCheckpoint {
  const { audit, backfill, hiddenLabels } = checkpoint;
  const gap = labelGap(cache, audit);
  const grown = hiddenFolderIds.filter((label) =>
    label in audit.totals ? (gap[label] ?? 0) > (before[label] ?? 0) : move === 'bulk' && isCounted(label),
  );
  const placeIn = (label: string): GmailCheckpoint['hiddenLabels'][number] | undefined =>
    hiddenLabels.find(({ cursor }) => cursor.label === label);
  const added = grown.map((label) => ({
    cursor: { ...NEWEST, label },
    // In a backfill, older mail would close the gap as well.
    gap: backfill || !(label in audit.totals) ? null : (placeIn(label) ?? { gap: before[label] ?? 0 }).gap,
  }));
  const others = hiddenLabels.filter(({ cursor }) => !grown.includes(cursor.label ?? ''));
  return { ...checkpoint, hiddenLabels: [...added, ...others] };
}

/** The next page. It removes nothing, and leaves whatever it cannot list to the sweep. */
export async function listHiddenLabel(visit: Visit, checkpoint: GmailCheckpoint): Promise<GmailStep> {
  const { cache, notBefore } = visit.context;
  const [place, ...rest] = checkpoint.hiddenLabels;
  const passed = { checkpoint: { ...checkpoint, hiddenLabels: rest }, done: false };
  if (!place) return passed;
  const gap = labelGap(cache, checkpoint.audit)[place.cursor.label ?? ''] ?? 0;
  if (place.gap !== null && gap <= place.gap) return passed;
  const window = await tryWindow(visit, place.cursor).catch((error: unknown) => {
    if (isBroken(error) || hasFault(error, 'too_large')) return null;
    throw error;
  });
  if (!window) return passed;
  const changes = await changesIn(visit, window, []);
  if (!window.anchored) await visit.confirmOwner();
  const cursor = nextWithin(window, notBefore);
  return {
    ...changes,
    checkpoint: {
      ...checkpoint,
      hiddenLabels: cursor ? [{ ...place, cursor }, ...rest] : rest,
      audit: changes.messages.length > 0 ? sweepFound(checkpoint.audit) : checkpoint.audit,
    },
    done: false,
  };
}

/** Mail that was withheld for want of its label's name has to be listed again once the name is known. */
export function afterNaming({ cache, hiddenFolderIds = [] }: SourceContext, step: GmailStep): GmailStep {
  const isNamed = (id: string): boolean =>
    step.folders?.some((each) => each.id === id && !each.unnamed) ?? false;
  const waited = cache.folders().filter(({ id, unnamed }) => unnamed && hiddenFolderIds.includes(id));
  if (!waited.some(({ id }) => isNamed(id) && cache.countIn(id).total > 0)) return step;
  const { checkpoint } = step;
  return {
    ...step,
    checkpoint: { ...checkpoint, audit: withMismatch(checkpoint.audit, 'bulk') },
    differs: true,
  };
}
