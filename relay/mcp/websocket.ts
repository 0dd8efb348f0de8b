import type { IncomingMessage } from 'node:http';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { WebSocket } from 'ws';
import type { Mode } from '../../shared/account.ts';
import { isSameSecret, sign } from '../../shared/link/handshake.ts';
import type { Pairing } from '../../shared/link/pairing-code.ts';
import { listen, type Listener } from '../link/listener.ts';
import type { Uplink } from '../link/uplink.ts';
import { createMcpServer } from './server.ts';
import type { Serving } from './serving.ts';

export type Tokens = { access: Mode; token: string }[];

/** Each token is a one-way function of the secret, so neither gives the other, or the secret. */
export function tokensFor({ secret }: Pairing, widest: Mode): Promise<Tokens> {
  const levels: Mode[] = widest === 'full' ? ['full', 'metadata'] : ['metadata'];
  return Promise.all(
    levels.map(async (access) => ({ access, token: await sign(secret, `mailsill-mcp ${access}`) })),
  );
}

/** MCP over WebSocket at /mcp. It has a port of its own, so its sessions outlive any change of hub. */
export class McpEndpoint {
  private tokens: Tokens = [];
  private readonly sessions = new Set<WebSocket>();

  constructor(
    private readonly uplink: Uplink,
    private readonly serving: Serving,
  ) {}

  listen(port: number): Promise<Listener> {
    return listen(port, (request) => {
      const [path, query] = (request.url ?? '').split('?');
      if (path !== '/mcp') return 404;
      const given = bearerToken(request) ?? new URLSearchParams(query).get('token') ?? '';
      const grant = this.tokens.find(({ token }) => isSameSecret(given, token));
      if (!grant) return 401;
      return (socket, trust) => {
        trust();
        this.sessions.add(socket);
        socket.on('close', () => this.sessions.delete(socket));
        const serving = { ...this.serving, access: grant.access };
        void createMcpServer(serving, () => Promise.resolve(this.uplink)).connect(transportOver(socket));
      };
    });
  }

  /** Ends the sessions that the old tokens opened. */
  setTokens(tokens: Tokens): void {
    this.tokens = tokens;
    this.sessions.forEach((socket) => socket.terminate());
  }
}

function bearerToken({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

function transportOver(socket: WebSocket): Transport {
  const transport: Transport = {
    start: () => Promise.resolve(),
    send: (message) => Promise.resolve(socket.send(JSON.stringify(message))),
    close: () => Promise.resolve(socket.close()),
  };
  socket.on('message', (data: Buffer) => {
    try {
      transport.onmessage?.(JSONRPCMessageSchema.parse(JSON.parse(data.toString())));
    } catch {
      const error = { code: ErrorCode.ParseError, message: 'Each frame must be one JSON-RPC message.' };
      void transport.send({ jsonrpc: '2.0', error });
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => transport.onclose?.());
  return transport;
}
