import type { Figures } from './measure.ts';

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)] ?? NaN;
const median = (values: number[]) => quantile(values, 0.5);
const round = (value: number) => (value < 100 ? value.toFixed(1) : value.toFixed(0));
const ms = (value: number) => `${round(value)} ms`;
const times = (value: number) => `${value.toFixed(2)}×`;
const verdict = (met: boolean) => (met ? 'met' : 'missed');
const warmOf = ({ searches }: Figures) => median(searches.map(({ first }) => first));

export function table([head = [], ...rows]: (string | number)[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function searchTable({ searches }: Figures): string {
  const kinds = [...new Set(searches.map(({ kind }) => kind)), 'all'];
  const rows = kinds.map((kind) => {
    const own = searches.filter((search) => kind === 'all' || search.kind === kind);
    const of = (name: 'total' | 'first' | 'again' | 'theirFirst' | 'theirAgain') =>
      median(own.map((search) => search[name]));
    const slower = own.filter(({ first, theirFirst }) => first > theirFirst).length;
    return [
      kind,
      of('total'),
      ms(of('first')),
      ms(of('theirFirst')),
      ms(of('again')),
      ms(of('theirAgain')),
      `${slower} of ${own.length}`,
    ];
  });
  return table([
    ['Query (medians)', 'Matches', 'First time', 'notmuch', 'Repeated', 'notmuch', 'Slower, first time'],
    ...rows,
  ]);
}

function targetTable(figures: Figures): string {
  const { size, searches, threads, sync, theirSeconds, restarts, idle, empty, disk } = figures;
  const warm = warmOf(figures);
  const theirWarm = median(searches.map(({ theirFirst }) => theirFirst));
  const slower = searches.filter(({ first, theirFirst }) => first > theirFirst).length;
  const [read, shown] = [
    median(threads.map(({ ours }) => ours)),
    median(threads.map(({ theirs }) => theirs)),
  ];
  const [cold, wake] = [median(restarts), empty ? median(empty.wakes) : 0];
  const busy = quantile(sync.searches, 0.95);
  const theirDisk = disk.theirIndex + disk.mail;
  const memory = (name: string, used: { heap: number; process: number }, limit: number) => [
    name,
    `${round(used.heap)} MB (its whole process: ${round(used.process)} MB; an empty extension's: ${round(empty?.process ?? NaN)} MB)`,
    '',
    `under ${limit} MB`,
    verdict(used.heap < limit),
  ];
  return table([
    ['Measure', 'Mailsill', 'notmuch', 'Target', 'Outcome'],
    [
      'A page of 25 threads, not asked before',
      ms(warm),
      ms(theirWarm),
      '2× faster',
      `${times(theirWarm / warm)}, ${verdict(theirWarm >= warm * 2)}`,
    ],
    ['Queries slower than notmuch', `${slower} of ${searches.length}`, '', 'none', verdict(slower === 0)],
    [
      '118 threads in 12 calls',
      ms(read),
      ms(shown),
      '2× faster',
      `${times(shown / read)}, ${verdict(shown >= read * 2)}`,
    ],
    [
      'First sync with bodies',
      `${round(size / sync.seconds)} a second`,
      `${round(size / theirSeconds)} a second`,
      '2× the rate',
      `${times(theirSeconds / sync.seconds)}, ${verdict(theirSeconds >= sync.seconds * 2)}`,
    ],
    [
      'First answer after a restart',
      `${ms(cold)}${wake > 0 ? ` (an empty extension wakes in ${ms(wake)})` : ''}`,
      '',
      '10× a warm one, and the wake-up',
      `${times((cold - wake) / warm)}, ${verdict(cold - wake <= warm * 10)}`,
    ],
    [
      'Search during the sync, 95th percentile',
      `${ms(busy)} (median ${ms(median(sync.searches))})`,
      '',
      '10× the idle median',
      `${times(busy / warm)}, ${verdict(busy <= warm * 10)}`,
    ],
    ...(idle
      ? [
          memory('Heap and buffers, idle', idle, 100),
          memory('Heap and buffers, peak in the sync', sync.peak, 300),
        ]
      : []),
    [
      'Disk',
      `${round(disk.ours)} MB`,
      `${round(disk.theirIndex)} + ${round(disk.mail)} MB`,
      'under half',
      `${times(disk.ours / theirDisk)}, ${verdict(disk.ours < theirDisk / 2)}`,
    ],
  ]);
}

export function report(figures: Figures): string {
  const { size, provider, version, searches } = figures;
  const worst = searches.toSorted((a, b) => b.first / b.theirFirst - a.first / a.theirFirst).slice(0, 5);
  const listed = worst.map(
    ({ ours, first, theirFirst }) => `\`${ours}\` ${ms(first)} against ${ms(theirFirst)}`,
  );
  return [
    `## ${size.toLocaleString('en')} messages from ${provider}, in ${version}`,
    targetTable(figures),
    searchTable(figures),
    `Worst beside notmuch: ${listed.join('; ')}.`,
  ].join('\n\n');
}

export function growthReport(small: Figures, large: Figures): string {
  const factor = large.size / small.size;
  const row = (name: string, growth: number, limit: number) => [
    name,
    times(growth),
    ...(factor === 10 ? [`at most ${limit}×`, verdict(growth <= limit)] : ['', '']),
  ];
  return `## ${round(factor)} times the mail\n\n${table([
    ['Measure', 'Growth', 'Target', 'Outcome'],
    row('Sync time', large.sync.seconds / small.sync.seconds, 12),
    row('Search time', warmOf(large) / warmOf(small), 4),
  ])}`;
}
