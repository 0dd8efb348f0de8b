/**
 * Decides from Gmail's label counts whether the cache has missed something, such as a deletion for good, and what
 * may be spent on finding it. The counts are only a hint: they never remove anything.
 */
import type { CachedMessage, SourceContext } from '../../provider.ts';
import { ALL_MAIL, cacheSize, DRAFTS, INBOX, SENT, SPAM, TRASH } from '../labels.ts';
import { handleOf } from '../messages.ts';
import type { LabelTotals } from '../replies/records.ts';
import type { Audit } from './checkpoint.ts';
import type { Difference } from './compare.ts';
import { PAGE_SIZE } from './windows.ts';

const MINUTE = 60_000;
/** Up to these many messages, a sweep is cheap enough to run at once: on a hunch, and on a known difference. */
const TINY_MAILBOX = 1000;
const SMALL_MAILBOX = 6000;
/** Counting a large mailbox reads all of its cached rows. */
const LARGE_COUNT_INTERVAL = 30 * MINUTE;
const MAX_SWEEPS_FOR_ONE_DRIFT = 2;
/** After these many sweeps in vain, a sign is taken to be unreliable, and each further one doubles the wait. */
const TRUSTED_COUNTS = 2;
const TRUSTED_HUNCHES_IF_TINY = 20;
const DAY = 24 * 60 * MINUTE;

const doubled = (wait: number, times: number): number => Math.max(wait, Math.min(DAY, wait * 2 ** times));

/** Gmail deletes for good only from these. */
const BINS = [TRASH, SPAM, DRAFTS];
const COUNTED = [ALL_MAIL, INBOX, SENT, ...BINS];

export function withTotals(audit: Audit, totals: LabelTotals | null): Audit {
  const counted = Object.entries(totals ?? {}).filter(([id]) => COUNTED.includes(id));
  return { ...audit, totals: Object.fromEntries(counted), due: true };
}

/**
 * A message deleted from a longer thread changes no count, and the feed may not tell of it. It moves the version, so
 * a move that the feed does not explain is a hunch; and in a tiny mailbox, where looking costs little, so is any.
 */
export function afterChange(context: SourceContext, audit: Audit, explained: boolean): Audit {
  // Early in a backfill, the cache of any mailbox is tiny.
  const size = Math.max(cacheSize(context.cache), audit.totals[ALL_MAIL] ?? 0);
  return explained && size > TINY_MAILBOX ? audit : { ...audit, mayDiffer: true };
}

function isIn({ folderIds }: CachedMessage, label: string): boolean {
  return label === ALL_MAIL
    ? !folderIds.includes(TRASH) && !folderIds.includes(SPAM)
    : folderIds.includes(label);
}

/** By how many conversations Gmail's count of each label exceeds the cache's, where it does not equal it. */
function driftOf(labels: string[], totals: LabelTotals, cached: CachedMessage[]): [string, number][] {
  return labels.flatMap((label): [string, number][] => {
    const rows = new Set(
      cached.filter((message) => isIn(message, label)).map((message) => handleOf(message).rowId),
    );
    const drift = (totals[label] ?? rows.size) - rows.size;
    return drift === 0 ? [] : [[label, drift]];
  });
}

/** In a large mailbox, the dates at which to look for mail that has left Trash, Spam or Drafts. */
export async function doubtsInBins(
  context: SourceContext,
  audit: Audit,
): Promise<{ audit: Audit; doubts: number[] }> {
  if (!audit.due || cacheSize(context.cache) <= SMALL_MAILBOX) return { audit, doubts: [] };
  const cached = (await Promise.all(BINS.map((label) => context.cache.inFolder(label)))).flat();
  const surplus = driftOf(BINS, audit.totals, cached).filter(([, drift]) => drift < 0);
  const tidied = surplus.join(' ');
  const suspects = cached.filter((message) => surplus.some(([label]) => isIn(message, label)));
  return {
    audit: { ...audit, tidied },
    doubts: tidied === audit.tidied ? [] : suspects.map(({ receivedAt }) => receivedAt),
  };
}

export async function compareCounts(context: SourceContext, audit: Audit, version: number): Promise<Audit> {
  const now = context.now();
  const wait = Math.max(
    cacheSize(context.cache) > SMALL_MAILBOX ? LARGE_COUNT_INTERVAL : 0,
    audit.vainCounts > TRUSTED_COUNTS ? doubled(5 * MINUTE, audit.vainCounts - TRUSTED_COUNTS) : 0,
  );
  if (!audit.due || (wait > 0 && now < audit.countedAt + wait)) return audit;
  const drift = driftOf(COUNTED, audit.totals, await context.cache.between(-Infinity, Infinity)).join(' ');
  const counted = { ...audit, due: false, countedAt: now };
  if (drift === '' || drift === audit.accepted) {
    const vainCounts = drift === '' || audit.asked ? 0 : audit.vainCounts;
    return { ...counted, accepted: drift, asked: null, vainCounts };
  }

  // Mail outside the sync window, or a count of something else than is assumed here, must not sweep for ever.
  const sweeps = audit.asked?.drift === drift ? audit.asked.sweeps : 0;
  if (sweeps >= (audit.asked?.version === version ? 1 : MAX_SWEEPS_FOR_ONE_DRIFT)) {
    return { ...counted, accepted: drift, asked: null };
  }
  return { ...counted, differs: true, asked: { drift, version, sweeps } };
}

/** Beyond the sizes that are cheap, sweeps are spaced so that they average one request a minute at most. */
export function wantsSweep(context: SourceContext, audit: Audit): boolean {
  const size = cacheSize(context.cache);
  const rested = (since: number, doublings: number): boolean =>
    context.now() >= since + doubled((size / PAGE_SIZE) * MINUTE, doublings);
  if (audit.differs) return size <= SMALL_MAILBOX || rested(audit.listedAt, 0);
  if (!audit.mayDiffer) return false;
  if (size > SMALL_MAILBOX) return rested(audit.listedAt, audit.vainHunches);
  const distrust = audit.vainHunches - (size <= TINY_MAILBOX ? TRUSTED_HUNCHES_IF_TINY : 0);
  return distrust < 0 || rested(audit.sweptOnHunchAt, distrust - 1);
}

export function sweepStarted(audit: Audit, now: number): Audit {
  const started = { ...audit, differs: false, mayDiffer: false };
  const onHunch = audit.mayDiffer && !audit.differs;
  return onHunch ? { ...started, sweptOnHunchAt: now, vainHunches: audit.vainHunches + 1 } : started;
}

/** A hunch that led to a deletion does not use up the next one. */
export const afterFinding = (audit: Audit, { messages, removed }: Difference): Audit => ({
  ...audit,
  vainHunches: messages.length + removed.length > 0 ? 0 : audit.vainHunches,
  sweptOnHunchAt: removed.length > 0 ? 0 : audit.sweptOnHunchAt,
});

export const sweepEnded = (audit: Audit, now: number): Audit => ({
  ...audit,
  due: true,
  listedAt: now,
  vainCounts: audit.vainCounts + Number(audit.asked !== null),
  asked: audit.asked && { ...audit.asked, sweeps: audit.asked.sweeps + 1 },
});
