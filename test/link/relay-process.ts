import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** A relay process, spoken to in raw JSON-RPC so that tests see every line that it writes. */
export class RelayProcess {
  readonly lines: string[] = [];
  readonly exited: Promise<unknown[]>;
  private lastId = 0;
  private readonly waiting = new Map<number, (message: any) => void>();

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    this.exited = once(child, 'exit');
    child.stdin.on('error', () => {});
    child.stderr.on('data', (data) => process.stderr.write(data));
    createInterface({ input: child.stdout }).on('line', (line) => {
      this.lines.push(line);
      if (!line.startsWith('{')) return;
      const message = JSON.parse(line);
      this.waiting.get(message.id)?.(message);
    });
  }

  notify(method: string, params?: object, id?: number) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  }

  request(method: string, params?: object) {
    const id = ++this.lastId;
    this.notify(method, params, id);
    return Object.assign(new Promise<any>((resolve) => this.waiting.set(id, resolve)), { id });
  }

  async initialize(name = 'test-agent') {
    const clientInfo = { name, version: '1' };
    await this.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
    this.notify('notifications/initialized');
    return this;
  }

  /** The JSON object of the result. */
  async call(name: string, args: object = {}) {
    const { result } = await this.request('tools/call', { name, arguments: args });
    return JSON.parse(result.content[0].text);
  }

  async kill() {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}
