// What everyday work costs an agent, measured through the production build on public list mail.
import { Command, Option } from 'commander';
import { hasSharedData, sharedData } from '../../shared-data.ts';
import { whole } from '../search/format.ts';
import { measureSizes, type Sizes } from './sizes.ts';

const command = new Command('npm run bench:work --')
  .addOption(new Option('--provider <name>').choices(['gmail', 'outlook']).default('gmail'))
  .parse();
if (!hasSharedData)
  command.error(`This benchmark reads public mail from ${sharedData('work')}, which is absent.`);

const { threadRows, messageRows, threads, receipts, triage, triageCalls } = await measureSizes(
  command.opts().provider,
);
const row = (work: string, { count, full, compact }: Sizes) =>
  `| ${work.replace('#', whole(count))} | ${whole(full)} | ${whole(compact)} | ${Math.round((100 * compact) / full)}% |`;
console.log(
  [
    '| Characters | Full | Compact | Share |',
    '|---|--:|--:|--:|',
    row('# search rows, one for each thread', threadRows),
    row('# search rows, one for each message', messageRows),
    row('# threads with quotes', threads),
    row('The bodies of # receipts and newsletters', receipts),
    row(`A triage of # new messages, in ${triageCalls} calls`, triage),
  ].join('\n'),
);
