import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import { ConnectionLost } from './exchange.ts';
import { HOSTS, type Webmail } from './webmail.ts';

export interface WebmailServer {
  port: number;
  /** The names that a test browser should resolve to 127.0.0.1 and this port. */
  hosts: string[];
  /** For Chromium's `--ignore-certificate-errors-spki-list`. */
  spki: string;
  /** In PEM form, for a Node client's `ca`. */
  certificate: string;
  signInUrls(): string[];
  close(): Promise<void>;
}

async function relay(webmail: Webmail, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    const { status, headers, body } = await webmail.handle({
      method: request.method,
      url: `https://${request.headers.host?.replace(/:\d+$/, '')}${request.url}`,
      headers: request.headers as Record<string, string>,
      body: await buffer(request),
    });
    response.writeHead(status, { ...headers, 'content-length': body.length }).end(body);
  } catch (error) {
    if (error instanceof ConnectionLost) {
      // A browser silently repeats a request whose connection ends before any byte of the answer.
      response.writeHead(200, { 'content-length': 2 }).write('[', () => response.destroy());
    } else if (!request.socket.destroyed) {
      console.error('The stand-in webmail failed:', error);
      response.writeHead(500).end();
    }
  }
}

/** Serves the webmail over HTTPS on a free loopback port, with a certificate made for this run. */
export async function serve(webmail: Webmail): Promise<WebmailServer> {
  const keys = await generate([{ name: 'commonName', value: 'Mailsill stand-in webmail' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 86_400_000),
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames: HOSTS.map((value) => ({ type: 2, value })) },
    ],
  });
  const server = createServer({ key: keys.private, cert: keys.cert }, (request, response) => {
    void relay(webmail, request, response);
  });
  server.keepAliveTimeout = 0;
  // closeAllConnections() misses the sockets that a browser opens ahead of need.
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const publicKey = new X509Certificate(keys.cert).publicKey.export({ type: 'spki', format: 'der' });
  return {
    port: (server.address() as AddressInfo).port,
    hosts: [...HOSTS],
    spki: createHash('sha256').update(publicKey).digest('base64'),
    certificate: keys.cert,
    signInUrls: () => webmail.signInUrls(),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}
