import { ToolError } from '../../shared/errors.ts';
import { LINK_VERSION } from '../../shared/link/limits.ts';
import { Changes } from '../link/changes.ts';
import { LinkLost } from '../link/retry.ts';
import type { LastLink, LastLinkFile } from '../pairing/last-link.ts';
import type { Browser } from './browser.ts';

/** A running extension tries once a second. */
const SHORT_WAIT_MS = 4_000;
/** A background that the browser has stopped comes back on its 30 s alarm. */
const ALARM_WAIT_MS = 36_000;

/** The browsers that are linked, and how long it is worth waiting for one that is not. */
export class Roster {
  browsers: Browser[] = [];
  /** The link versions of browsers that know the secret but cannot be served. */
  readonly mismatched = new Map<object, number>();
  private isOpen = true;
  private refusedAt = -Infinity;
  /** The latest moment at which a browser that is missing now was linked, and how many there were then. */
  private before: LastLink | null;
  /** Since when that browser has been able to come back. */
  private missingSince = Date.now();
  private readonly changes = new Changes();

  constructor(private readonly file: LastLinkFile) {
    this.before = file.read();
    if (this.before && Date.now() - this.before.at > ALARM_WAIT_MS) this.before.browsers = 0;
  }

  add(browser: Browser): void {
    this.browsers = [...this.browsers, browser];
    this.record();
    this.changes.notify();
  }

  remove(browser: Browser): void {
    this.before = { at: Date.now(), browsers: this.expected() };
    this.missingSince = Date.now();
    this.record();
    this.browsers = this.browsers.filter((other) => other !== browser);
  }

  /** Notes, for the next hub, that these browsers are still there. */
  record(): void {
    if (!this.isOpen || this.browsers.length === 0) return;
    this.file.write({ at: Date.now(), browsers: this.expected() });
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
    const isSettled = (): boolean => !this.isOpen || this.browsers.length >= Math.max(1, this.expected());
    const start = Date.now();
    // The first browser back must not answer for all: the next may hold other accounts, or a narrower mode.
    await this.changes.until(isSettled, this.missingSince + SHORT_WAIT_MS, signal);
    const isMissed = this.expected() > this.browsers.length;
    await this.changes.until(
      () => isSettled() || (this.browsers.length > 0 && suffices(this.browsers)),
      Math.max(start + SHORT_WAIT_MS, isMissed ? this.missingSince + ALARM_WAIT_MS : 0),
      signal,
    );
    if (!this.isOpen) throw new LinkLost({ sent: false });
    if (this.browsers.length === 0) throw this.whyNone();
    return this.browsers;
  }

  private expected(): number {
    const isRecent = Date.now() - this.missingSince < ALARM_WAIT_MS;
    return Math.max(this.browsers.length, isRecent ? (this.before?.browsers ?? 0) : 0);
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
    if (isRefusing || !this.before) {
      return new ToolError(
        'not_paired',
        isRefusing ? 'A browser is trying to connect with an old pairing code.' : 'No browser is paired yet.',
        'The person runs `mailsill pair` in a terminal and pastes the code into the Mailsill browser extension.',
      );
    }
    return new ToolError(
      'browser_not_connected',
      'The browser with the Mailsill extension is not connected.',
      'Open the browser, and check that the extension is switched on. It connects by itself.',
    );
  }
}
