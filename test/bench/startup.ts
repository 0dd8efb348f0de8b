// The relay's own costs: from spawn to `initialize` answered, beside bare Node; a call's trip over the link,
// to an extension that answers at once; and how long calls stop when the hub is killed.
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { Link } from '../../extension/link/index.ts';
import { buildRelay } from '../../scripts/build-relay.ts';
import { jsonResult } from '../../shared/result.ts';
import { RelayProcess } from '../link/relay-process.ts';

const STARTS = 21;
const CALLS = 1_000;
const TAKEOVERS = 5;
const ECHO = `process.stdin.once('data', () => console.log('{"id":1}'))`;

const configDir = mkdtempSync(join(tmpdir(), 'mailsill-bench-'));
const RELAY = [await buildRelay(), '--config-dir', configDir];
// An empty environment, since variables such as NODE_EXTRA_CA_CERTS slow every Node alike and flatter the ratio.
const start = (args: string[]) => new RelayProcess(spawn(process.execPath, args, { env: {} })).initialize();
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

async function timed<Value>(times: number[], work: () => Promise<Value>) {
  const begin = performance.now();
  const value = await work();
  times.push(performance.now() - begin);
  return value;
}

async function call(relay: RelayProcess) {
  const { error } = await relay.call('search_emails', { query: 'tea' });
  if (error) throw new Error(error.message);
}

const { code } = JSON.parse(String(execFileSync(process.execPath, [...RELAY, 'pair', '--json'])));
const bare: number[] = [];
const relay: number[] = [];
const viaHub: number[] = [];
const viaGuest: number[] = [];
const takeovers: number[] = [];
for (let run = 0; run < STARTS; run++) {
  await (await timed(bare, () => start(['-e', ECHO]))).kill();
  await (await timed(relay, () => start(RELAY))).kill();
}

const page = jsonResult({ results: Array(25).fill({ snippet: 'tea '.repeat(150) }) });
const host = {
  call: async () => page,
  accounts: () => [],
  selfCheck: async () => [],
  keepAlive() {},
  onStatus() {},
};
const link = new Link(host, WebSocket);
link.setPairing(code);
let hub = await start(RELAY);
for (let run = 0; run < CALLS; run++) await timed(viaHub, () => call(hub));
for (let run = 0; run < TAKEOVERS; run++) {
  const guest = await start(RELAY);
  for (let each = 0; each < CALLS / TAKEOVERS; each++) await timed(viaGuest, () => call(guest));
  await timed(takeovers, () => hub.kill().then(() => call(guest)));
  hub = guest;
}
const exits: number[] = [];
await timed(exits, () => (hub.child.stdin.end(), hub.exited));
link.setPairing(null);
rmSync(configDir, { recursive: true });

const ms = (values: number[]) => `${median(values).toPrecision(3)} ms`;
console.log(`Medians on Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}
Bare Node answers a line:      ${ms(bare)}
The relay answers initialize:  ${ms(relay)} (${(median(relay) / median(bare)).toFixed(1)}× bare Node; the aim is 5× or less)
A 15 kB result, from the hub:  ${ms(viaHub)}
The same, from a second relay: ${ms(viaGuest)}
Hub killed to next answer:     ${ms(takeovers)}
End of stdin to exit (once):   ${ms(exits)}`);
