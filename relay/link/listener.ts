import { once } from 'node:events';
import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { HANDSHAKE_MS, MAX_FRAME_BYTES } from '../../shared/link/limits.ts';

/** Until it has proven itself, a connection may send this much, and only this many may be open. */
const MAX_STRANGER_BYTES = 16 * 1024;
const MAX_STRANGERS = 128;

/** Takes an accepted socket. `trust` lifts the limits on strangers; without it the socket is soon dropped. */
type SocketTaker = (socket: WebSocket, trust: () => void) => void;

export interface Listener {
  close(): void;
}

/** Any web page can open a socket to 127.0.0.1, but it cannot hide its Origin or forge the Host. */
function isLocal({ headers }: IncomingMessage, port: number): boolean {
  const { host = '', origin } = headers;
  return (
    [`127.0.0.1:${port}`, `localhost:${port}`].includes(host.toLowerCase()) &&
    (origin === undefined || /^(chrome|moz)-extension:\/\//.test(origin))
  );
}

/** Accepts WebSockets on 127.0.0.1. `decide` gives an HTTP status to refuse with, or what takes the socket. */
export async function listen(
  port: number,
  decide: (request: IncomingMessage) => SocketTaker | number,
): Promise<Listener> {
  const upgrades = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    maxPayload: MAX_FRAME_BYTES,
  });
  const sockets = new Set<Socket>();
  const strangers = new Map<Socket, NodeJS.Timeout>();
  const trust = (socket: Socket): void => {
    clearTimeout(strangers.get(socket));
    strangers.delete(socket);
  };

  // Plain requests are the extension's probe for whether anything listens.
  const server = createServer((request, response) => {
    const status = !isLocal(request, port) ? 403 : request.url === '/' ? 204 : 426;
    response.writeHead(status, { connection: 'close' }).end();
  });

  server.on('connection', (socket) => {
    const [oldest] = strangers.keys();
    if (oldest && strangers.size >= MAX_STRANGERS) {
      trust(oldest);
      oldest.destroy();
    }
    sockets.add(socket);
    strangers.set(
      socket,
      setTimeout(() => socket.destroy(), HANDSHAKE_MS),
    );
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      sockets.delete(socket);
      trust(socket);
    });
  });

  server.on('upgrade', (request, _, head) => {
    const { socket } = request;
    const verdict = isLocal(request, port) ? decide(request) : 403;
    if (typeof verdict === 'number') {
      socket.end(`HTTP/1.1 ${verdict} ${STATUS_CODES[verdict]}\r\nConnection: close\r\n\r\n`);
      return;
    }
    upgrades.handleUpgrade(request, socket, head, (accepted) => {
      socket.on('data', () => {
        if (strangers.has(socket) && socket.bytesRead > MAX_STRANGER_BYTES) socket.destroy();
      });
      verdict(accepted, () => trust(socket));
    });
  });

  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    close() {
      server.close();
      sockets.forEach((socket) => socket.destroy());
    },
  };
}
