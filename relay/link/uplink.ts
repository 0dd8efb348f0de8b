import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { ToolError } from '../../shared/errors.ts';
import type { LinkRequest } from '../../shared/link/messages.ts';
import type { Pairing } from '../../shared/link/pairing-code.ts';
import { errorResult, type ToolResult } from '../../shared/result.ts';
import { unsureHint } from '../../shared/tools/index.ts';
import { hasCode } from '../files.ts';
import { Hub } from '../hub/hub.ts';
import { ensurePairing, readPairing } from '../pairing/pairing-file.ts';
import { Changes } from './changes.ts';
import type { HubConnection } from './connection.ts';
import { joinAsGuest } from './guest.ts';
import { retryWhenLost } from './retry.ts';

/** Just under the 45 s that the tools promise. */
const CALL_MS = 44_000;
const SELF_CHECK_MS = 180_000;
const MAX_CALLS = 2_000;
/** Longer than a handshake may take, so that the cause is known when the wait ends. */
const CONNECT_WAIT_MS = 5_000;
const PAIRING_POLL_MS = 500;

/** Keeps this relay linked: as the hub if the port is free, else as a guest of the relay that holds it. */
export class Uplink {
  /** Null means that the pairing file has been removed. */
  onPairingChange: (pairing: Pairing | null) => void = () => {};
  /** Undefined until it has first been read. */
  private pairing: Pairing | null | undefined;
  private connection: HubConnection | null = null;
  private problem: unknown = new ToolError('timeout', 'The relay is still starting.', 'Try again.');
  private agents: string[] = [];
  private calls = 0;
  private stopped = false;
  private readonly changes = new Changes();
  private readonly poll = setInterval(() => void this.noticeReset(), PAIRING_POLL_MS).unref();

  constructor(private readonly configDir: string) {
    void this.stayConnected();
  }

  /** Always resolves, and in bounded time: a failure is an error result. */
  async ask(request: LinkRequest, cancelled?: AbortSignal): Promise<ToolResult> {
    if (this.calls >= MAX_CALLS) {
      const message = `This relay already has ${MAX_CALLS} calls in flight.`;
      return errorResult(new ToolError('too_large', message, 'Wait for some of them to end.'));
    }
    const controller = new AbortController();
    const { signal } = controller;
    setMaxListeners(0, signal);
    const abort = (): void => controller.abort();
    const limit = request.kind === 'self_check' ? SELF_CHECK_MS : CALL_MS;
    const timer = setTimeout(abort, limit);
    if (cancelled?.aborted) abort();
    cancelled?.addEventListener('abort', abort);
    this.calls++;
    try {
      return await retryWhenLost(request, async () => {
        await this.changes.until(() => this.connection !== null, performance.now() + CONNECT_WAIT_MS, signal);
        if (!this.connection) throw this.problem;
        return this.connection.ask(request, signal);
      });
    } catch (error) {
      return errorResult(signal.aborted ? timedOut(request, limit) : error);
    } finally {
      this.calls--;
      clearTimeout(timer);
      cancelled?.removeEventListener('abort', abort);
    }
  }

  /** Shows an agent program in the extension, until the function returned is called. */
  addAgent(name: string): () => void {
    const publish = (agents: string[]): void => {
      this.agents = agents;
      this.connection?.setAgents(agents);
    };
    publish([...this.agents, name]);
    return () => publish(this.agents.toSpliced(this.agents.indexOf(name), 1));
  }

  /** Resolves when no call is in flight, or after `ms`. */
  async idle(ms: number): Promise<void> {
    const deadline = performance.now() + ms;
    do await sleep(10);
    while (this.calls > 0 && performance.now() < deadline);
  }

  close(): void {
    this.stopped = true;
    clearInterval(this.poll);
    this.connection?.close();
  }

  private async stayConnected(): Promise<void> {
    for (let failures = 0; !this.stopped;) {
      try {
        const connection = await this.connect();
        if (this.stopped) return connection.close();
        failures = 0;
        this.connection = connection;
        connection.setAgents(this.agents);
        this.changes.notify();
        await connection.closed;
        this.connection = null;
      } catch (error) {
        this.problem = error;
        // The first failures are usually a hub that is just ending.
        await sleep(++failures < 5 ? randomInt(20, 100) : 1_000);
      }
    }
  }

  private async connect(): Promise<HubConnection> {
    // A file that is deleted under a running relay stays deleted.
    const isFirst = this.pairing === undefined;
    const pairing = await (isFirst ? ensurePairing : readPairing)(this.configDir);
    if (!isFirst && !isDeepStrictEqual(pairing, this.pairing)) this.onPairingChange(pairing);
    this.pairing = pairing;
    if (!pairing) {
      const hint = 'Run `mailsill pair` and paste the code into the Mailsill extension.';
      throw new ToolError('not_paired', 'The pairing file has been removed.', hint);
    }
    try {
      return await Hub.open(this.configDir, pairing);
    } catch (error) {
      if (hasCode(error, 'EADDRINUSE')) return joinAsGuest(pairing);
      throw error;
    }
  }

  private async noticeReset(): Promise<void> {
    const { connection, pairing } = this;
    if (!connection) return;
    const current = await readPairing(this.configDir).catch(() => pairing);
    if (!isDeepStrictEqual(current, pairing)) connection.close();
  }
}

function timedOut(request: LinkRequest, limit: number): ToolError {
  return new ToolError(
    'timeout',
    `The browser did not answer within ${limit / 1000} s.`,
    request.kind === 'tool' && !request.repeatable
      ? unsureHint(request.tool, 'relay')
      : 'Try again, or ask for less at a time. `mailsill doctor` shows which part fails.',
  );
}
