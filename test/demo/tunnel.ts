import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import type { WebmailServer } from '../webmail/index.ts';

/** A proxy that joins the stand-in's host names to it and refuses all else. Firefox has no switch for that. */
export async function openTunnel({ hosts, port }: WebmailServer): Promise<{ port: number; close(): void }> {
  const proxy = createServer((_request, response) => response.writeHead(403).end());
  proxy.on('connect', ({ url }, socket, head) => {
    if (!hosts.some((host) => url === `${host}:443`)) {
      socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\n\r\n');
      return;
    }
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    upstream.write(head);
    pipeline(socket, upstream, socket, () => upstream.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return { port: (proxy.address() as AddressInfo).port, close: () => void proxy.close() };
}
