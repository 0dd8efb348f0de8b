import { WebSocket } from 'ws';
import { ToolError } from '../../shared/errors.ts';
import { LinkChannel } from '../../shared/link/channel.ts';
import { joinHub } from '../../shared/link/handshake.ts';
import { LINK_VERSION, MAX_FRAME_BYTES } from '../../shared/link/limits.ts';
import type { Pairing } from '../../shared/link/pairing-code.ts';
import { Caller } from './caller.ts';
import type { HubConnection } from './connection.ts';

/** Joins the relay that holds the port. Throws an error for agents if what holds it is no such relay. */
export async function joinAsGuest(pairing: Pairing): Promise<HubConnection> {
  const url = `ws://127.0.0.1:${pairing.port}/link`;
  const channel = new LinkChannel(
    new WebSocket(url, { maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false }),
  );
  const hub = await joinHub(channel, pairing, 'relay');
  if (typeof hub === 'string') {
    const holder = hub === 'refused' ? 'a Mailsill relay with another pairing' : 'another program';
    throw new ToolError(
      'browser_not_connected',
      `Port ${pairing.port} on 127.0.0.1, where the browser looks for Mailsill, is held by ${holder}.`,
      'End that program, or run `mailsill pair --reset --port N` with a free port and paste the new code into the extension.',
    );
  }
  if (hub.version !== LINK_VERSION) {
    channel.close();
    throw new ToolError(
      'version_mismatch',
      `${hub.version < LINK_VERSION ? 'An older' : 'A newer'} Mailsill relay is running (link version ${hub.version}; this one has ${LINK_VERSION}).`,
      'Update the mailsill package for every agent program, and restart them.',
    );
  }
  const caller = new Caller(channel, { kind: 'hub', features: hub.features });
  channel.listen((frame) => caller.receive(frame));
  return {
    closed: channel.closed,
    ask: (request, signal) => caller.ask(request, signal),
    setAgents: (agents) => channel.send({ type: 'agents', agents }),
    close: () => channel.close(),
  };
}
