import type { SearchTiming } from './calls.ts';
import type { Figures } from './figures.ts';
import { median, ms, quantile, round, table, whole } from './format.ts';
import { kindsOf, medianMs, TARGET_SIZES, targetTable } from './targets.ts';

const NAMES = { mailsill: 'Mailsill', fts5: 'FTS5', notmuch: 'notmuch' };
const MOMENTS: Record<string, string> = {
  sync: 'at the peak of the sync',
  sweep: 'at the peak of a sweep',
  busySync: 'at the peak of a sync with searches',
  afterSweep: 'idle after the sweep',
  afterCalls: 'idle after the calls',
};

const programsIn = ([timing]: SearchTiming[]) =>
  (['mailsill', 'fts5', 'notmuch'] as const).filter((program) => timing?.[program]);

function kindTable(title: string, timings: SearchTiming[]): string {
  const programs = programsIn(timings);
  const rows = [...kindsOf(timings), ['all', timings] as const].map(([kind, own]) => [
    kind,
    whole(median(own.map(({ mailsill }) => mailsill.total))),
    ...programs.map((program) => ms(medianMs(own, program))),
  ]);
  return table([[`${title} (medians)`, 'Matches', ...programs.map((program) => NAMES[program])], ...rows]);
}

/** Whether the programs found the same mail. */
function agreement(timings: SearchTiming[]): string[] {
  return programsIn(timings)
    .slice(1)
    .map((peer) => {
      const within = (what: 'total' | 'threads', share: number) =>
        timings.filter(
          (timing) => Math.abs(timing[peer]![what] - timing.mailsill[what]) <= timing.mailsill[what] * share,
        ).length;
      const counts = (what: 'total' | 'threads') =>
        `equal for ${within(what, 0)} and within 5% for ${within(what, 0.05)}`;
      return `Of ${timings.length} queries, ${NAMES[peer]}'s total of messages is ${counts('total')}; that of threads is ${counts('threads')}.`;
    });
}

function slowerQueries(timings: SearchTiming[]): string[] {
  if (!timings[0]?.notmuch) return [];
  const ratio = ({ mailsill, notmuch }: SearchTiming) => mailsill.ms / notmuch!.ms;
  const slower = timings.filter((timing) => ratio(timing) > 1).sort((a, b) => ratio(b) - ratio(a));
  const worst = slower
    .slice(0, 5)
    .map(
      ({ query, mailsill, notmuch }) =>
        `; \`${query.mailsill}\` ${ms(mailsill.ms)} against ${ms(notmuch!.ms)}`,
    );
  return [`${slower.length} of ${timings.length} warm queries were slower than notmuch${worst.join('')}.`];
}

function syncNotes({ size, sync, sweep, busySearches }: Figures) {
  const cpu = Object.entries(sync?.cpu ?? {})
    .sort((a, b) => b[1] - a[1])
    .map(([role, seconds]) => `${role} ${round(seconds)} s (${((seconds / size) * 1000).toFixed(2)})`);
  return [
    sync && `Processor time in the sync (and ms a message): ${cpu.join(', ')}.`,
    sync &&
      (Number.isFinite(sync.quietSeconds)
        ? `The browser fell quiet ${round(sync.quietSeconds)} s after the sync.`
        : 'The browser never fell quiet after the sync.'),
    sweep && `A sweep asked for ${whole(sweep.listings)} pages of the listing in ${round(sweep.seconds)} s.`,
    busySearches &&
      `A search during a sync took ${ms(median(busySearches))} at the median, and ${ms(quantile(busySearches, 0.95))} at the 95th percentile.`,
  ];
}

function notes(figures: Figures): string {
  const { coldSearches = [], warmSearches = [], threads = [], floor, empty, peak, idle, disk } = figures;
  const disks = [
    disk.mailsill && `Mailsill ${round(disk.mailsill)} MB`,
    disk.fts5 && `FTS5 ${round(disk.fts5)} MB`,
    disk.notmuchIndex && `notmuch ${round(disk.notmuchIndex)} MB and ${round(disk.notmuchMail!)} MB of mail`,
  ].filter(Boolean);
  return [
    ...agreement([...coldSearches, ...warmSearches]),
    ...slowerQueries(warmSearches),
    floor &&
      `An empty call (list_folders) takes ${ms(floor.call)}, and a ping of the relay ${ms(floor.ping)}.`,
    ...threads.map(
      ({ kind, mailsill, notmuch }) =>
        `${kind} held ${whole(mailsill.messages)} messages${notmuch ? `, and ${whole(notmuch.messages)} for notmuch` : ''}.`,
    ),
    ...syncNotes(figures),
    ...Object.entries({ ...peak, ...idle }).map(
      ([moment, { heap, process }]) =>
        `Heap and buffers ${MOMENTS[moment]}: ${round(heap)} MB, in a process of ${round(process)} MB.`,
    ),
    empty &&
      `An empty extension wakes in ${ms(median(empty.wakes))}, in a process of ${round(empty.process)} MB.`,
    disks.length > 0 && `On disk: ${disks.join(', ')}.`,
  ]
    .flatMap((note) => (note ? `- ${note}` : []))
    .join('\n');
}

export function report(figures: Figures): string {
  const { size, provider, version = 'no browser', reused, profiled, coldSearches, warmSearches } = figures;
  return [
    `## ${whole(size)} messages from ${provider}, in ${version}`,
    !TARGET_SIZES.some((set) => set === size) &&
      `The targets are set for ${TARGET_SIZES.map(whole).join(' and ')} messages, and are only a guide here.`,
    reused.length > 0 && `Reused from an earlier run: ${reused.join('; ')}.`,
    profiled && 'The profiler was running, which costs Mailsill time and memory.',
    targetTable(figures),
    warmSearches && kindTable('Warm', warmSearches),
    coldSearches && kindTable('After a start', coldSearches),
    notes(figures),
  ]
    .filter(Boolean)
    .join('\n\n');
}
