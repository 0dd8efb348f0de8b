import type { Extraction, MailFile } from './extraction.ts';
import { TIMEOUT_MS } from './limits.ts';

/** Gives one file a worker of its own, so that ending it, whatever it is doing, harms no other file. */
export function extractInWorker(file: MailFile, signal: AbortSignal): Promise<Extraction> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const worker = new Worker('/extraction-worker.js');
    // PDF.js posts messages of its own from any worker that loads it, so the answer comes by another way.
    const { port1: answers, port2 } = new MessageChannel();
    const timer = setTimeout(() => {
      end();
      resolve({
        kind: 'unavailable',
        reason: `Reading the file took more than ${TIMEOUT_MS / 1000} seconds.`,
      });
    }, TIMEOUT_MS);

    function end(): void {
      worker.terminate();
      answers.close();
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
    function abort(): void {
      end();
      reject(signal.reason as Error);
    }

    signal.addEventListener('abort', abort);
    answers.onmessage = ({ data }: MessageEvent<Extraction>) => {
      end();
      resolve(data);
    };
    worker.onerror = () => {
      end();
      resolve({ kind: 'unavailable', reason: 'The file made its reader fail.' });
    };
    worker.postMessage(file, [port2]);
  });
}
