/** Gmail's counts beside the cache's. */
import { gapBetween, type CountGap } from '../../counts.ts';
import type { CacheView } from '../../provider.ts';
import { ALL_MAIL, DRAFTS, INBOX, isUserLabel, SENT, SPAM, TRASH } from '../labels.ts';
import type { LabelTotals } from '../replies/records.ts';
import type { Audit } from './checkpoint.ts';

/** Gmail deletes for good only from these. */
export const BINS = [TRASH, SPAM, DRAFTS];
const COUNTED = [ALL_MAIL, INBOX, SENT, ...BINS];

export const isCounted = (label: string): boolean => COUNTED.includes(label) || isUserLabel(label);

export function withTotals(audit: Audit, totals: LabelTotals | null): Audit {
  return {
    ...audit,
    totals: Object.fromEntries(Object.entries(totals ?? {}).filter(([id]) => isCounted(id))),
  };
}

const sizeOf = (gap: CountGap): number =>
  Object.values(gap).reduce<number>((sum, difference = 0) => sum + Math.abs(difference), 0);

/** Gmail counts conversations. Where conversation view is off it may count messages, so the closer reading is taken. */
export function labelGap(cache: CacheView, { totals, conversationView, binned }: Audit): CountGap {
  if (conversationView === null) return {};
  const gapIn = (unit: 'threads' | 'total'): CountGap =>
    gapBetween(totals, (label) => {
      if (label === ALL_MAIL) return cache.countOutsideSpamAndTrash()[unit];
      return cache.countIn(label)[unit] - (binned[label]?.[unit] ?? 0);
    });
  const ofThreads = gapIn('threads');
  if (conversationView) return ofThreads;
  const ofMessages = gapIn('total');
  return sizeOf(ofMessages) < sizeOf(ofThreads) ? ofMessages : ofThreads;
}

/** Counts the labelled mail in Trash and Spam anew. That reads it, so it waits until a label's gap has moved. */
export async function withBinned(cache: CacheView, audit: Audit): Promise<Audit> {
  const gap = labelGap(cache, audit);
  const labels = Object.keys(audit.totals).filter(isUserLabel);
  if (labels.every((label) => gap[label] === audit.acceptedGap[label])) return audit;

  const discarded = (await Promise.all([TRASH, SPAM].map((bin) => cache.inFolder(bin)))).flat();
  const labelled = discarded.filter(({ folderIds }) => folderIds.some(isUserLabel));
  const kept = (await cache.inThreads(labelled.map(({ remoteThreadId }) => remoteThreadId))).filter(
    ({ folderIds }) => !folderIds.includes(TRASH) && !folderIds.includes(SPAM),
  );
  const binned: Audit['binned'] = {};
  for (const label of labels) {
    const threadsOf = (messages: typeof kept): string[] =>
      messages.filter(({ folderIds }) => folderIds.includes(label)).map((each) => each.remoteThreadId);
    const [inBins, outside] = [threadsOf(labelled), new Set(threadsOf(kept))];
    if (inBins.length === 0) continue;
    binned[label] = { total: inBins.length, threads: new Set(inBins.filter((id) => !outside.has(id))).size };
  }
  // That Gmail leaves them out is unproven, so here too the closer reading is taken.
  const [without, within] = [
    { ...audit, binned },
    { ...audit, binned: {} },
  ];
  return sizeOf(labelGap(cache, within)) < sizeOf(labelGap(cache, without)) ? within : without;
}
