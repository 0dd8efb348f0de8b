/** Peak memory of quoting a 16 MiB body, beside split/map/join. Each run is bundled, so that tsx does not count. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const LIMIT_MIB = 150;
const LINES = ['line of text\n', 'x\r\n', 'x\n', '\n'];

const entry = fileURLToPath(new URL('quoting-run.ts', import.meta.url));
const [bundle] = buildSync({
  entryPoints: [entry],
  bundle: true,
  platform: 'node',
  write: false,
}).outputFiles;

const measure = (way: string, line: string) =>
  JSON.parse(execFileSync(process.execPath, ['-', way, line], { input: bundle.text, encoding: 'utf8' }));

const rows = LINES.map((line) => {
  const [ours, peer] = [measure('ours', line), measure('peer', line)];
  if (ours.quoteChars !== peer.quoteChars) throw new Error('The two quotes differ in length.');
  if (ours.quotedMiB >= LIMIT_MIB) process.exitCode = 1;
  return {
    'repeated line': line,
    'peak RSS, MiB': ours.quotedMiB,
    'once joined, MiB': ours.joinedMiB,
    ms: ours.ms,
    'split/map/join, MiB': peer.joinedMiB,
    'split/map/join, ms': peer.ms,
  };
});
console.table(rows);
console.log(
  `Node ${process.version}. Quoting ${process.exitCode ? 'exceeds' : 'stays under'} ${LIMIT_MIB} MiB.`,
);
console.log(
  '"Once joined" is the peak after the first use of the reply, when V8 copies its blocks into one string.',
);
