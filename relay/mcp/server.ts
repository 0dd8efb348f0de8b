import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Mode } from '../../shared/account.ts';
import { errorResult } from '../../shared/result.ts';
import { INSTRUCTIONS, listTools } from '../../shared/tools/index.ts';
import type { Uplink } from '../link/uplink.ts';
import { toolRequest } from '../tool-request.ts';
import { VERSION } from '../version.ts';

const MAX_NAME_LENGTH = 100;

/** The MCP server for one agent. The SDK's high-level server would answer bad arguments in a form of its own. */
export function createMcpServer(access: Mode, uplink: () => Promise<Uplink>): Server {
  const server = new Server(
    { name: 'mailsill', title: 'Mailsill', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const clientName = (): string =>
    server.getClientVersion()?.name.slice(0, MAX_NAME_LENGTH) || 'Unnamed agent';

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools(access) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    try {
      const request = toolRequest(params.name, params.arguments ?? {}, access, clientName());
      return await (await uplink()).ask(request, signal);
    } catch (error) {
      return errorResult(error);
    }
  });

  let listed: Promise<() => void> | undefined;
  server.oninitialized = () => {
    listed ??= uplink().then((link) => link.addAgent(clientName()));
  };
  server.onclose = () => void listed?.then((remove) => remove());
  return server;
}
