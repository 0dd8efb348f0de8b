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
  if (ours.peakMiB >= LIMIT_MIB) process.exitCode = 1;
  return {
    'repeated line': line,
    'peak RSS, MiB': Math.round(ours.peakMiB),
    ms: Math.round(ours.ms),
    'split/map/join, MiB': Math.round(peer.peakMiB),
    'split/map/join, ms': Math.round(peer.ms),
  };
});
console.table(rows);
console.log(
  `Node ${process.version}. The limit of ${LIMIT_MIB} MiB is ${process.exitCode ? 'exceeded' : 'kept'}.`,
);
