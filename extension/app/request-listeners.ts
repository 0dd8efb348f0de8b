import { browser } from 'wxt/browser';

type RequestListener = (...details: never[]) => unknown;

interface RequestEvent {
  addListener: (listener: RequestListener, ...options: unknown[]) => void;
  removeListener: (listener: RequestListener) => void;
}

/**
 * The providers' listeners for the requests of mail tabs. Each request that is heard keeps the background up for
 * another 30 s, so a busy page would never let it stop.
 */
export class RequestListeners {
  private readonly added: { event: RequestEvent; listener: RequestListener; options: unknown[] }[] = [];
  isMuted = false;

  /** Notes the listeners that `watch` adds. The browser has no way to list them, or to pause one. */
  record<Value>(watch: () => Value): Value {
    const { onBeforeSendHeaders, onSendHeaders } = browser.webRequest;
    const restorers = ([onBeforeSendHeaders, onSendHeaders] as unknown as RequestEvent[]).map((event) => {
      const { addListener } = event;
      event.addListener = (listener, ...options) => {
        this.added.push({ event, listener, options });
        addListener.call(event, listener, ...options);
      };
      return () => (event.addListener = addListener);
    });
    try {
      return watch();
    } finally {
      for (const restore of restorers) restore();
    }
  }

  setMuted(isMuted: boolean): void {
    if (isMuted === this.isMuted) return;
    this.isMuted = isMuted;
    for (const { event, listener, options } of this.added) {
      if (isMuted) event.removeListener(listener);
      else event.addListener(listener, ...options);
    }
  }
}
