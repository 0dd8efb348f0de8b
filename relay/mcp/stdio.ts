import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { MAX_FRAME_BYTES } from '../../shared/link/limits.ts';
import type { Uplink } from '../link/uplink.ts';
import { createMcpServer } from './server.ts';
import type { Serving } from './serving.ts';

/** How long the link waits for `initialize` to be answered before it loads anyway. */
const HEAD_START_MS = 50;
/** How long calls in flight get when stdin ends, for those who pipe requests in. */
const LAST_CALLS_MS = 1_000;

/** Serves one agent on stdin and stdout, until either closes. */
export async function serveStdio(configDir: string, serving: Serving): Promise<void> {
  let loading: Promise<Uplink> | undefined;
  const uplink = (): Promise<Uplink> =>
    (loading ??= import('../link/uplink.ts').then(({ Uplink }) => new Uplink(configDir)));
  setTimeout(() => void uplink(), HEAD_START_MS);

  // The transport adds a listener for each answer that waits for the pipe.
  process.stdout.setMaxListeners(0);
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: MAX_FRAME_BYTES,
  });
  const server = createMcpServer(serving, uplink);
  server.onerror = (error) => console.error(`mailsill: ${error.message}`);
  const ended = new Promise<void>((resolve) => {
    transport.onclose = resolve;
    process.stdin.on('end', resolve).on('error', resolve);
    process.stdout.on('error', resolve);
    process.on('SIGTERM', resolve).on('SIGINT', resolve);
  });
  await server.connect(transport);
  await ended;

  const link = await uplink();
  await link.idle(LAST_CALLS_MS);
  link.close();
  await sleep(0);
  if (process.stdout.writableNeedDrain) {
    await Promise.race([once(process.stdout, 'drain').catch(() => {}), sleep(LAST_CALLS_MS / 2)]);
  }
}
