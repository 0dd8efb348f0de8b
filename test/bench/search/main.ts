// Syncs a mailbox made from real mail through the production build, and times it beside notmuch.
import { cpus, loadavg, totalmem } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { Cleanup } from '../../demo/cleanup.ts';
import { loadCorpus } from './mail.ts';
import { measure, type Figures } from './measure.ts';
import { notmuchVersion } from './notmuch.ts';
import { growthReport, report } from './report.ts';

function addSize(text: string, sizes: number[] = []): number[] {
  const size = Number(text.replace(/[,_]/g, ''));
  if (!Number.isInteger(size) || size < 500)
    throw new InvalidArgumentError('Give a whole number from 500 up.');
  return [...sizes, size];
}

const {
  size: sizes = [10_000],
  browser,
  provider,
} = new Command('npm run bench --')
  .option('--size <messages...>', 'by default 10000; with two sizes, the growth is shown too', addSize)
  .addOption(new Option('--browser <name>').choices(['chromium', 'firefox']).default('chromium'))
  .addOption(new Option('--provider <name>').choices(['gmail', 'outlook']).default('gmail'))
  .parse()
  .opts();

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${machine}, load ${loadavg()[0]?.toFixed(1)} at the start; Node ${process.versions.node}; ${notmuchVersion()}`,
);
const corpus = await loadCorpus();
const runs: Figures[] = [];
for (const size of sizes) {
  const cleanup = new Cleanup();
  const interrupt = () => void cleanup.run().finally(() => process.exit(130));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    runs.push(await measure(corpus, { size, browser, provider }, cleanup));
  } finally {
    await cleanup.run();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
  console.log(`\n${report(runs.at(-1)!)}`);
}
if (runs.length > 1) console.log(`\n${growthReport(runs[0]!, runs.at(-1)!)}`);
