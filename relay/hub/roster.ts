import { ToolError } from '../../shared/errors.ts';
import { LINK_VERSION } from '../../shared/link/limits.ts';
import { Changes } from '../link/changes.ts';
import { LinkLost } from '../link/retry.ts';
import type { LastLinkFile } from '../pairing/last-link.ts';
import type { Browser } from './browser.ts';

/** A running extension tries once a second. */
const RECONNECT_MS = 2_000;
const SHORT_WAIT_MS = 4_000;
/** A background that the browser has stopped comes back on its 30 s alarm. */
const ALARM_WAIT_MS = 36_000;

/** The browsers that are linked, and how long it is worth waiting for one that is not. */
export class Roster {
  browsers: Browser[] = [];
  /** The link versions of browsers that know the secret but cannot be served. */
  readonly mismatched = new Map<object, number>();
  isOpen = true;
  private refusedAt = -Infinity;
  /** The most browsers that were lately linked at once under this secret. */
  private most: number;
  /** When this hub started or last lost a browser. */
  private changedAt = Date.now();
  /** Until when a browser that was linked lately may come back by its alarm. */
  private alarmDue: number;
  private readonly changes = new Changes();

  constructor(private readonly file: LastLinkFile) {
    const last = file.read();
    this.most = last?.most ?? 0;
    this.alarmDue = last && Date.now() - last.at < ALARM_WAIT_MS ? Date.now() + ALARM_WAIT_MS : 0;
  }

  add(browser: Browser): void {
    this.browsers = [...this.browsers, browser];
    this.most = Math.max(this.most, this.browsers.length);
    this.record();
    this.changes.notify();
  }

  remove(browser: Browser): void {
    this.record();
    this.browsers = this.browsers.filter((other) => other !== browser);
    this.changedAt = Date.now();
    this.alarmDue = Date.now() + ALARM_WAIT_MS;
  }

  /** Notes, for the next hub, that a browser is still there. */
  record(): void {
    if (!this.isOpen || this.browsers.length === 0) return;
    // One that has stayed away past its alarm is closed, and later hubs need not wait for it.
    if (Date.now() > this.changedAt + ALARM_WAIT_MS) this.most = this.browsers.length;
    this.file.write({ at: Date.now(), most: this.most });
  }

  /** Calls that are waiting move on to the next hub. */
  close(): void {
    this.record();
    this.isOpen = false;
    this.changes.notify();
  }

  noteRefusal(): void {
    this.refusedAt = Date.now();
  }

  /** The linked browsers, once those that may be on their way have had their time. Never an empty list. */
  async gather(suffices: (browsers: Browser[]) => boolean, signal: AbortSignal): Promise<Browser[]> {
    const waitFor = (isReady: () => boolean, deadline: number): Promise<void> =>
      this.changes.until(() => !this.isOpen || isReady(), deadline, signal);
    const hasAny = (): boolean => this.browsers.length > 0;
    const hasAll = (): boolean => hasAny() && this.browsers.length >= this.most;

    if (!hasAll()) {
      await waitFor(hasAny, Date.now() + SHORT_WAIT_MS);
      // The first browser back must not answer for all: the next may hold other accounts, or a narrower mode.
      await waitFor(hasAll, this.changedAt + RECONNECT_MS);
      await waitFor(() => hasAll() || (hasAny() && suffices(this.browsers)), this.alarmDue);
    }
    if (!this.isOpen) throw new LinkLost({ sent: false });
    if (!hasAny()) throw this.whyNone();
    return this.browsers;
  }

  private whyNone(): ToolError {
    const [version] = this.mismatched.values();
    if (version !== undefined) {
      return new ToolError(
        'version_mismatch',
        `The browser extension speaks link version ${version}, and this relay ${LINK_VERSION}.`,
        version < LINK_VERSION
          ? 'Update the Mailsill extension.'
          : 'Update the mailsill package, and restart the agent programs.',
      );
    }
    const isRefusing = Date.now() - this.refusedAt < SHORT_WAIT_MS;
    if (isRefusing || this.most === 0) {
      return new ToolError(
        'not_paired',
        isRefusing ? 'A browser is trying to connect with an old pairing code.' : 'No browser is paired yet.',
        'Run `mailsill pair` in a terminal, and paste the code into the Mailsill browser extension.',
      );
    }
    return new ToolError(
      'browser_not_connected',
      'The browser with the Mailsill extension is not connected.',
      'Open the browser, and check that the extension is switched on. It connects by itself.',
    );
  }
}
