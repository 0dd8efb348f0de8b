import { LRUCache } from 'lru-cache';
import { abortable } from '../../shared/abortable.ts';
import { MINUTE } from './clock.ts';
import type { Connection } from './connection.ts';

/** A file is kept so long after it was last read. An agent can think for minutes between two ranges. */
const IDLE_MS = 15 * MINUTE;
/** Two files of the largest size, and some small ones. */
const MOST_BYTES = 110 * 2 ** 20;

interface KeptFile {
  bytes: Uint8Array;
  timer: AbortController;
}

interface Transfer {
  bytes: Promise<Uint8Array>;
  /** Aborts when no call waits for it any more. */
  wanted: AbortController;
  waiting: number;
  /** That of the policy under which it began. */
  epoch: AbortSignal;
}

/** Of all accounts together. */
const kept = new LRUCache<string, KeptFile>({
  maxSize: MOST_BYTES,
  sizeCalculation: ({ bytes }) => bytes.length + 1,
  dispose: ({ timer }) => timer.abort(),
});
let accounts = 0;

/** The files that are being read, in memory, so that each range or call does not download its file again. */
export class KeptFiles {
  private readonly account = accounts++;
  private readonly transfers = new Map<string, Transfer>();

  constructor(private readonly connection: Connection) {}

  async get(
    name: string,
    download: (signal: AbortSignal) => Promise<Uint8Array>,
    signal: AbortSignal,
  ): Promise<Uint8Array> {
    const id = `${this.account} ${name}`;
    const bytes = kept.get(id)?.bytes;
    if (bytes) return this.keep(id, bytes, this.connection.signal);

    signal.throwIfAborted();
    const transfer = this.transfers.get(id) ?? this.begin(id, download);
    const isGivenUp = transfer.wanted.signal.aborted || transfer.epoch !== this.connection.signal;
    transfer.waiting++;
    try {
      return await abortable(transfer.bytes, signal);
    } catch (error) {
      // One that was given up may have been on its way already, and so was worth waiting for.
      if (!isGivenUp || signal.aborted) throw error;
    } finally {
      if (--transfer.waiting === 0) transfer.wanted.abort(signal.reason);
    }
    return this.get(name, download, signal);
  }

  private begin(id: string, download: (signal: AbortSignal) => Promise<Uint8Array>): Transfer {
    const [wanted, epoch] = [new AbortController(), this.connection.signal];
    const bytes = download(wanted.signal)
      .then((file) => this.keep(id, file, epoch))
      .finally(() => this.transfers.delete(id));
    const transfer = { bytes, wanted, waiting: 0, epoch };
    this.transfers.set(id, transfer);
    return transfer;
  }

  /** Until it has lain idle, or the account's settings change. */
  private keep(id: string, bytes: Uint8Array, epoch: AbortSignal): Uint8Array {
    if (epoch.aborted || bytes.length >= MOST_BYTES) return bytes;
    const timer = new AbortController();
    kept.set(id, { bytes, timer });
    const drop = (): void => void (timer.signal.aborted || kept.delete(id));
    epoch.addEventListener('abort', drop, { signal: timer.signal });
    void this.connection.clock.sleep(IDLE_MS, timer.signal).then(drop);
    return bytes;
  }
}
