// `npm run demo`: see docs/demo.md.
import { constants } from 'node:os';
import { messageOf } from '../../shared/errors.ts';
import { Cleanup } from './cleanup.ts';
import { parseFlags } from './flags.ts';

const flags = parseFlags();
const cleanup = new Cleanup();

/** The first reason to end decides the status. Later ones, such as the errors that closing causes, are dropped. */
function end(status: number, error?: unknown): void {
  if (cleanup.signal.aborted) return;
  if (error !== undefined) console.error(`The demo stopped: ${messageOf(error)}`);
  void cleanup.run().then(() => process.stdout.write('', () => process.exit(status)));
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  // A server is meant to be ended; a tour that is ended did not finish.
  process.on(signal, () => end(flags.mcp || flags.headed ? 0 : 128 + constants.signals[signal]));
}
// The reader of a pipe has gone, as with `| head`.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => end(0));
process.on('uncaughtException', (error) => end(1, error));

const run = flags.mcp ? (await import('./mcp.ts')).serveMcp : (await import('./tour.ts')).tour;
run(flags, cleanup).then(
  () => end(0),
  (error: unknown) => end(1, error),
);
