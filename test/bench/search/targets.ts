import type { MemoryUse } from './background.ts';
import type { SearchTiming } from './calls.ts';
import type { Figures } from './figures.ts';
import { median, ms, round, table, times, whole } from './format.ts';

/** The targets are set for these two sizes. Another size is held to those of the next one up, as a guide. */
export const TARGET_SIZES = [100_000, 1_000_000] as const;
const TARGETS = [
  { fts5: 1, idle: 60, peak: 150 },
  { fts5: 2, idle: 120, peak: 250 },
] as const;
const FASTER_THAN_NOTMUCH = { search: 3, sync: 3, threads: 2 };
const SYNC_GROWTH = 11;
const RESTART_GROWTH = 3;

type Program = 'mailsill' | 'fts5' | 'notmuch';

const verdict = (met: boolean) => (met ? 'met' : '**missed**');

/** NaN if that program was not run. */
export const medianMs = (timings: SearchTiming[], program: Program) =>
  median(timings.flatMap((timing) => timing[program]?.ms ?? []));

export const kindsOf = (timings: SearchTiming[]): [string, SearchTiming[]][] =>
  [...new Set(timings.map(({ query }) => query.kind))].map((kind) => [
    kind,
    timings.filter(({ query }) => query.kind === kind),
  ]);

/** `own` and `theirs` are times, and `show` words one. */
function speedRow(name: string, own: number, peer: string, theirs: number, factor: number, show = ms) {
  const target = `${factor}× ${peer}`;
  if (Number.isNaN(theirs)) return [name, show(own), 'not run', '', target, ''];
  return [name, show(own), show(theirs), times(theirs / own), target, verdict(theirs >= own * factor)];
}

function searchRows(when: string, timings: SearchTiming[] | undefined, fts5Factor: number) {
  if (!timings) return [];
  const [name, own] = [`Median search, ${when}`, medianMs(timings, 'mailsill')];
  const fts5 = speedRow(name, own, 'FTS5', medianMs(timings, 'fts5'), fts5Factor);
  if (!timings[0]?.notmuch) return [fts5];
  const [worst] = kindsOf(timings)
    .map(([kind, some]) => ({ kind, own: medianMs(some, 'mailsill'), theirs: medianMs(some, 'notmuch') }))
    .sort((a, b) => a.theirs / a.own - b.theirs / b.own);
  return [
    fts5,
    speedRow(name, own, 'notmuch', medianMs(timings, 'notmuch'), FASTER_THAN_NOTMUCH.search),
    speedRow(`Worst kind of query, ${when} (${worst!.kind})`, worst!.own, 'notmuch', worst!.theirs, 1),
  ];
}

function memoryRows(name: string, uses: (MemoryUse | undefined)[], limit: number) {
  const heaps = uses.flatMap((use) => use?.heap ?? []);
  if (heaps.length === 0) return [];
  const most = Math.max(...heaps);
  return [
    [`Heap and buffers, ${name}`, `${round(most)} MB`, '', '', `under ${limit} MB`, verdict(most < limit)],
  ];
}

export function targetTable(figures: Figures): string {
  const { size, sync, notmuchSeconds = NaN, threads = [], restarts, idle, peak } = figures;
  const limits = TARGETS[size <= TARGET_SIZES[0] ? 0 : 1];
  const rate = (seconds: number) => `${round(seconds)} s (${whole(size / seconds)} a second)`;
  const peaked = [peak.sync && 'the sync', peak.sweep && 'a sweep'].filter(Boolean).join(' and ');
  const rows = [
    ...searchRows('warm', figures.warmSearches, limits.fts5),
    ...searchRows('first 50 after a start', figures.coldSearches, limits.fts5),
    ...(sync
      ? [speedRow('First sync', sync.seconds, 'notmuch', notmuchSeconds, FASTER_THAN_NOTMUCH.sync, rate)]
      : []),
    ...threads.map(({ kind, mailsill, notmuch }) =>
      speedRow(kind, mailsill.ms, 'notmuch', notmuch?.ms ?? NaN, FASTER_THAN_NOTMUCH.threads),
    ),
    ...memoryRows('idle', Object.values(idle), limits.idle),
    ...memoryRows(`peak of ${peaked}`, [peak.sync, peak.sweep], limits.peak),
    ...(restarts ? [['First answer after a restart', ms(median(restarts)), '', '', 'see Growth', '']] : []),
  ];
  return table([['Measure', 'Mailsill', 'Peer', 'Speed', 'Target', 'Outcome'], ...rows]);
}

function growthRows(small: Figures, large: Figures) {
  const row = (name: string, valueOf: (figures: Figures) => number | undefined, limit?: number) => {
    const growth = (valueOf(large) ?? NaN) / (valueOf(small) ?? NaN);
    const target = limit ? [`at most ${limit}×`, verdict(growth <= limit)] : ['', ''];
    const sizes = `${whole(small.size)} to ${whole(large.size)}`;
    return Number.isNaN(growth) ? [] : [[name, sizes, times(growth), ...target]];
  };
  const tenfold = large.size === small.size * 10;
  const restartLimit = tenfold && small.size === TARGET_SIZES[0] ? RESTART_GROWTH : undefined;
  return [
    ...row('Time of the first sync', ({ sync }) => sync?.seconds, tenfold ? SYNC_GROWTH : undefined),
    ...row('First answer after a restart', ({ restarts = [] }) => median(restarts), restartLimit),
    ...row('Median search, warm', ({ warmSearches = [] }) => medianMs(warmSearches, 'mailsill')),
  ];
}

/** From each size to the next. */
export const growthTable = (runs: Figures[]): string =>
  table([
    ['Measure', 'Messages', 'Growth', 'Target', 'Outcome'],
    ...runs.slice(1).flatMap((large, n) => growthRows(runs[n]!, large)),
  ]);
