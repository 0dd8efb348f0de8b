import type { Pairing } from '../../shared/link/pairing-code.ts';
import { hasCode } from '../files.ts';
import { Uplink } from '../link/uplink.ts';
import { McpEndpoint, tokensFor } from '../mcp/websocket.ts';
import { ensurePairing } from '../pairing/pairing-file.ts';
import type { Options } from './options.ts';
import { print, printJson } from './terminal.ts';

interface ServeOptions extends Options {
  port?: number;
}

/** Runs until it is interrupted. */
export async function serve(options: ServeOptions): Promise<void> {
  const { configDir, access, json, port: chosen } = options;
  const first = await ensurePairing(configDir);
  const port = chosen ?? first.port + 1;
  if (port === first.port) throw new Error(`Port ${port} is the browser's link. Choose another with --port.`);
  const uplink = new Uplink(configDir);
  const endpoint = new McpEndpoint(uplink, options);
  const listener = await endpoint.listen(port).catch((error: unknown) => {
    uplink.close();
    if (!hasCode(error, 'EADDRINUSE')) throw error;
    throw new Error(`Port ${port} is in use, perhaps by another \`mailsill serve\`. Choose one with --port.`);
  });

  async function issueTokens(pairing: Pairing | null): Promise<void> {
    const tokens = pairing ? await tokensFor(pairing, access) : [];
    endpoint.setTokens(tokens);
    const url = `ws://127.0.0.1:${port}/mcp`;
    if (json) printJson({ url, tokens: Object.fromEntries(tokens.map((each) => [each.access, each.token])) });
    else if (!pairing)
      print('The pairing file has been removed. No token works until `mailsill pair` is run.');
    else {
      print(
        `Serving MCP at ${url}`,
        ...tokens.map((each) => `  Token for ${each.access} access: ${each.token}`),
        'Send one as "Authorization: Bearer TOKEN", or add ?token=TOKEN. Ctrl+C stops the relay.',
      );
    }
  }

  const interrupted = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  uplink.onPairingChange = (pairing) => void issueTokens(pairing);
  await issueTokens(first);
  await interrupted;
  listener.close();
  uplink.close();
}
