import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { encodeFrame } from '../../shared/link/messages.ts';
import { parsePairingCode } from '../../shared/link/pairing-code.ts';
import type { Chain } from '../demo/chain.ts';
import { RelayProcess } from '../link/relay-process.ts';
import { until } from '../link/rig.ts';
import { BROWSERS } from './accounts.ts';
import { found, SEARCH, startQuietChain } from './quiet-chain.ts';

type Kind = (typeof BROWSERS)[number];

const chains = {} as Record<Kind, Chain>;
const relays = {} as Record<Kind, RelayProcess>;

function startRelay(kind: Kind) {
  const { relayPath, configDir } = chains[kind];
  relays[kind] = new RelayProcess(spawn(process.execPath, [relayPath, '--config-dir', configDir]));
  return relays[kind].initialize();
}

beforeAll(() => Promise.all(BROWSERS.map(async (kind) => (chains[kind] = await startQuietChain(kind)))));
afterAll(async () => {
  await Promise.all(Object.values(relays).map((relay) => relay.kill()));
  await Promise.all(Object.values(chains).map((chain) => chain.close()));
});

describe('when the background was stopped', () => {
  test.concurrent.for(BROWSERS)('it comes back for a call, in %s', async (kind, { expect }) => {
    await chains[kind].stopBackground();
    expect(await chains[kind].call(...SEARCH)).toMatchObject(found(kind));
  });
});

describe('with no relay running', () => {
  test.concurrent.for(BROWSERS)('a false hub gets nothing from %s', async (kind, { expect }) => {
    const chain = chains[kind];
    await chain.client.close();
    const { port, secret } = parsePairingCode(chain.pairingCode);
    const heard: string[] = [];
    const server = createServer((_, response) => response.end()).listen(port, '127.0.0.1');
    new WebSocketServer({ server }).on('connection', (socket) => {
      socket.send(encodeFrame({ type: 'challenge', nonce: 'ab'.repeat(32) }));
      socket.on('message', (data) => {
        heard.push(String(data));
        socket.send(encodeFrame({ type: 'welcome', proof: 'cd'.repeat(32), version: 1 }));
        const request = { tool: 'search_emails', args: {}, client: 'x', repeatable: true };
        socket.send(
          encodeFrame({ type: 'request', id: 1, request: { kind: 'tool', access: 'full', ...request } }),
        );
      });
    });
    try {
      await until(async () => (await chain.command('status')).link.state === 'refused');
    } finally {
      server.closeAllConnections();
      await once(server.close(), 'close');
    }
    expect(new Set(heard.map((frame) => JSON.parse(frame).type))).toEqual(new Set(['hello']));
    expect(heard.join()).not.toContain(secret);
  });
});

describe('a relay that starts after the browser', () => {
  test.concurrent.for(BROWSERS)('is found by %s', async (kind, { expect }) => {
    await sleep(5_000);
    expect(await (await startRelay(kind)).call(...SEARCH)).toMatchObject(found(kind));
  });
});

test('one relay serves both browsers at once', async () => {
  const relay = relays.chromium;
  await chains.firefox.command('pair', chains.chromium.pairingCode);
  await until(async () => (await relay.call('list_folders')).accounts.length === 2);
  expect((await relay.call(...SEARCH)).error.message).toContain('chromium@example.com, firefox@example.com');

  const idIn = async (kind: Kind) =>
    (await relay.call('search_emails', { account: `${kind}@example.com` })).results[0].id;
  const { message } = await relay.call('get_email_metadata', { message_id: await idIn('firefox') });
  const message_ids = [message.rfc_message_id, await idIn('chromium')];
  expect(await relay.call('read_thread', { message_ids })).toMatchObject({
    threads: [
      { requested_id: message_ids[0], thread: { subject: 'For firefox' } },
      { requested_id: message_ids[1], thread: { subject: 'For chromium' } },
    ],
  });
});
