// A model API on 127.0.0.1 whose "model" is a test. It also stands as the proxy for every other host, and refuses them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Dialect, ToolUse } from './dialects.ts';

export async function serveModel(dialect: Dialect) {
  /** The agent program's requests for the model's next turn. */
  const turns: { body: any; reply(use: ToolUse | null): void }[] = [];
  let onTurn = () => {};
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    if (!dialect.isTurn(request.url!, body)) return void response.writeHead(404).end('{}');
    const reply = (use: ToolUse | null) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of dialect.events(use, body))
        response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
      response.end();
    };
    turns.push({ body, reply });
    onTurn();
  });
  server.on('connect', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  async function turn(index: number) {
    while (!turns[index]) await new Promise<void>((resolve) => (onTurn = resolve));
    return turns[index];
  }
  let calls = 0;
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** All that the model is given before its first word. */
    firstRequest: async () => JSON.stringify((await turn(0)).body),
    /** Has the model call one of Mailsill's tools, and gives the text that the model gets back. */
    async call(tool: string, args: object): Promise<string> {
      (await turn(calls)).reply({ id: `call_${calls}`, tool, args });
      return dialect.lastResult((await turn(++calls)).body);
    },
    finish: async () => (await turn(calls)).reply(null),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
