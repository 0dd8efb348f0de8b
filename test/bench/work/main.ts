// What everyday work costs an agent, and how well a description finds its mail, through the production build.
import { Command, Option } from 'commander';
import { hasSharedData, sharedData } from '../../shared-data.ts';
import { median, ms, quantile, round, table, whole } from '../search/format.ts';
import { measureFinding, shareAmongFirst, type Finding } from './finding.ts';
import { measureSizes, type Sizes } from './sizes.ts';

const PARTS = ['sizes', 'finding', 'speed'];
const SPEED = { size: 100_000, searches: 400 };

const command = new Command('npm run bench:work --')
  .addOption(new Option('--only <parts...>').choices(PARTS).default(PARTS))
  .addOption(new Option('--provider <name>', 'for the sizes').choices(['gmail', 'outlook']).default('gmail'))
  .parse();
if (!hasSharedData)
  command.error(`This benchmark reads public mail from ${sharedData('work')}, which is absent.`);
const { only, provider } = command.opts();

async function sizesTable(): Promise<string> {
  const { threadRows, messageRows, threads, receipts, triage, triageCalls } = await measureSizes(provider);
  const row = (work: string, { count, full, compact }: Sizes) => [
    work.replace('#', whole(count)),
    whole(full),
    whole(compact),
    `${round((100 * compact) / full)}%`,
  ];
  return table([
    ['Characters', 'Full', 'Compact', 'Share'],
    row('# search rows, one for each thread', threadRows),
    row('# search rows, one for each message', messageRows),
    row('# threads with quotes', threads),
    row('The bodies of # receipts and newsletters', receipts),
    row(`A triage of # new messages, in ${triageCalls} calls`, triage),
  ]);
}

const timesOf = (findings: Finding[]) => findings.map(({ ms }) => ms);
const SHARES = {
  'The right mail is first': (findings: Finding[]) => `${round(100 * shareAmongFirst(1, findings))}%`,
  'It is in the first ten': (findings: Finding[]) => `${round(100 * shareAmongFirst(10, findings))}%`,
};
const TIMES = {
  'Median time': (findings: Finding[]) => ms(median(timesOf(findings))),
  '95th percentile': (findings: Finding[]) => ms(quantile(timesOf(findings), 0.95)),
};

async function findingTable(
  rows: Record<string, (findings: Finding[]) => string>,
  plan = {},
): Promise<string> {
  const { size, mailsill, fts5 } = await measureFinding(plan);
  return table([
    [`${whole(mailsill.length)} descriptions among ${whole(size)} messages`, '`about`', 'FTS5'],
    ...Object.entries(rows).map(([name, figure]) => [name, figure(mailsill), figure(fts5)]),
  ]);
}

if (only.includes('sizes')) console.log(`${await sizesTable()}\n`);
if (only.includes('finding')) console.log(`${await findingTable({ ...SHARES, ...TIMES })}\n`);
if (only.includes('speed')) console.log(`${await findingTable(TIMES, SPEED)}\n`);
