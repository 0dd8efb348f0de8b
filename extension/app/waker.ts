import { browser } from 'wxt/browser';
import { WAKE_MS } from '../../shared/link/limits.ts';
import type { ProblemKind } from '../../shared/problem.ts';
import { isWithin } from '../../shared/time-span.ts';
import { isListening } from '../link/index.ts';
import { MINUTE, SECOND, systemClock } from '../sync/clock.ts';
import type { App } from './app.ts';
import { RequestListeners } from './request-listeners.ts';
import { REST_MS, type SleepControl, type SleepNote } from './sleep.ts';

/** storage.session outlives the background, and ends with the browser and with an update. */
const NOTE_KEY = 'sleep';
/** The shortest that browsers allow. It restarts a background that was stopped in the middle of its work. */
const AWAKE_ALARM_MS = 30 * SECOND;
const PROBE_MS = 1.5 * SECOND;

const setAlarm = (ms: number): void => void browser.alarms.create('wake', { periodInMinutes: ms / MINUTE });

/**
 * Loads the application only when there is a reason to. A background that the browser starts in its sleep opens no
 * database: it looks for a relay until the browser stops it again.
 */
export class Waker implements SleepControl {
  readonly requestListeners = new RequestListeners();
  private app: Promise<App> | undefined;
  private readonly note = browser.storage.session.get(NOTE_KEY).then(
    (stored) => stored[NOTE_KEY] as SleepNote | undefined,
    () => undefined,
  );
  /** By `performance.now()`. Null while awake. */
  private asleepSince: number | null = null;

  constructor(private readonly load: (control: SleepControl) => Promise<App>) {}

  /** Call it at each start of the background. */
  async start(): Promise<void> {
    const note = await this.note;
    if (this.app) return;
    if (note) {
      this.asleepSince = performance.now();
      setAlarm(WAKE_MS);
    }
    while (!this.app && note && isWithin(note.at, REST_MS, Date.now())) {
      if (note.port !== null && (await isListening(note.port))) break;
      await systemClock.sleep(PROBE_MS);
    }
    await this.open();
  }

  open(): Promise<App> {
    if (!this.app) this.stayAwake();
    return (this.app ??= this.load(this).catch((error: unknown) => {
      // The disk may be full, so the next alarm or page tries again.
      this.app = undefined;
      throw error;
    }));
  }

  /** Passes an event to the application. A sleeping one is loaded for it only if an account has one of these problems. */
  async tell(event: (app: App) => void, mends: ProblemKind[] = []): Promise<void> {
    const note = await this.note;
    if (this.app || !note || note.problems.some((kind) => mends.includes(kind))) event(await this.open());
  }

  onAlarm(): void {
    // It should have been stopped by now. Mail tabs go unheard until the next alarm, so that it can be.
    if (this.asleepSince !== null && performance.now() - this.asleepSince > AWAKE_ALARM_MS)
      this.requestListeners.setMuted(!this.requestListeners.isMuted);
    void this.tell((app) => app.wake());
  }

  stayAwake(): void {
    this.asleepSince = null;
    this.requestListeners.setMuted(false);
    setAlarm(AWAKE_ALARM_MS);
    void browser.storage.session.remove(NOTE_KEY);
  }

  fallAsleep(note: SleepNote): void {
    this.asleepSince = performance.now();
    setAlarm(WAKE_MS);
    void browser.storage.session.set({ [NOTE_KEY]: note });
  }
}
