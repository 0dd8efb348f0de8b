/**
 * Chrome's background cannot start a worker, so an offscreen document does it. The two talk over a
 * BroadcastChannel: it carries bytes as they are, where `runtime.sendMessage` takes only JSON of a limited size,
 * and neither content scripts nor web pages can reach it.
 */
import pLimit from 'p-limit';
import { browser } from 'wxt/browser';
import { messageOf } from '../../shared/errors.ts';
import type { Extraction, MailFile } from './extraction.ts';
import { TIMEOUT_MS } from './limits.ts';
import { extractInWorker } from './worker-host.ts';

const CHANNEL = 'mailsill-extraction';
/** Shorter than the 30 seconds after which Chrome stops an idle background, and its timers with it. */
const IDLE_MS = 10_000;
const GRACE_MS = 5000;

/** A request without a file ends the job of that id. */
type ExtractionRequest = { id: string; file?: MailFile };
type ExtractionAnswer = { id: string; extraction: Extraction } | { id: string; error: string };

/** The offscreen document's side. */
export function serveExtractions(): void {
  const channel = new BroadcastChannel(CHANNEL);
  const jobs = new Map<string, AbortController>();
  const answer = (message: ExtractionAnswer): void => channel.postMessage(message);
  channel.onmessage = ({ data: { id, file } }: MessageEvent<ExtractionRequest>) => {
    if (!file) return jobs.get(id)?.abort();
    const job = new AbortController();
    jobs.set(id, job);
    void extractInWorker(file, job.signal)
      .then(
        (extraction) => answer({ id, extraction }),
        (error: unknown) => answer({ id, error: messageOf(error) }),
      )
      .finally(() => jobs.delete(id));
  };
}

/** The background's side. It opens the document when a file comes, and closes it when none has for a while. */
export class OffscreenExtractor {
  private readonly channel = new BroadcastChannel(CHANNEL);
  private running = 0;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;
  /** Openings and closings take turns, since there can be only one such document. */
  private readonly inTurn = pLimit(1);

  async extract(file: MailFile, signal: AbortSignal): Promise<Extraction> {
    this.running++;
    clearTimeout(this.idleTimer);
    try {
      await this.setOpen(true);
      return await this.ask(file, signal);
    } finally {
      if (--this.running === 0) this.idleTimer = setTimeout(() => void this.setOpen(false), IDLE_MS);
    }
  }

  private setOpen(shouldBeOpen: boolean): Promise<void> {
    return this.inTurn(async () => {
      const documents = await browser.runtime.getContexts({ contextTypes: ['OFFSCREEN_DOCUMENT'] });
      if (documents.length > 0 === shouldBeOpen) return;
      if (!shouldBeOpen) return browser.offscreen.closeDocument();
      await browser.offscreen.createDocument({
        url: '/offscreen.html',
        reasons: ['WORKERS'],
        justification: 'Reads attachments in a worker that can be ended.',
      });
    });
  }

  private ask(file: MailFile, signal: AbortSignal): Promise<Extraction> {
    signal.throwIfAborted();
    const id = crypto.randomUUID();
    const send = (request: ExtractionRequest): void => this.channel.postMessage(request);
    const settled = new AbortController();
    const untilSettled = { signal: settled.signal };
    let timer: ReturnType<typeof setTimeout> | undefined;

    return new Promise<Extraction>((resolve, reject) => {
      function giveUp(reason: Error): void {
        send({ id });
        reject(reason);
      }
      function receive({ data }: MessageEvent<ExtractionAnswer>): void {
        if (data.id !== id) return;
        if ('error' in data) reject(new Error(data.error));
        else resolve(data.extraction);
      }
      this.channel.addEventListener('message', receive, untilSettled);
      signal.addEventListener('abort', () => giveUp(signal.reason as Error), untilSettled);
      timer = setTimeout(
        () => giveUp(new Error('The reader of attachments did not answer.')),
        TIMEOUT_MS + GRACE_MS,
      );
      send({ id, file });
    }).finally(() => {
      clearTimeout(timer);
      settled.abort();
    });
  }
}
