import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.ts';
import { send } from '../../control/channel.ts';
import type { Status } from '../../control/commands.ts';

const POLL_MS = 1000;

interface StatusReading {
  status: Status | null;
  error: string | null;
}

let show: ((change: Partial<StatusReading>) => void) | undefined;
let lastAsked = 0;
let lastShown = 0;

/** Reads the status now, as after a command. It never rejects: a failure shows on the page. */
export async function refreshStatus(): Promise<void> {
  const turn = ++lastAsked;
  const change = await send('status').then(
    (status) => ({ status, error: null }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  // A slow poll must not undo what a later reading showed.
  if (turn < lastShown) return;
  lastShown = turn;
  show?.(change);
}

/** The background's status, kept fresh while the page is in view. For a page's root alone. */
export function useStatus(): StatusReading {
  const [reading, setReading] = useState<StatusReading>({ status: null, error: null });
  useEffect(() => {
    show = (change) => setReading((before) => ({ ...before, ...change }));
    let timer: number | undefined;
    const poll = async (): Promise<void> => {
      if (lastAsked === 0 || !document.hidden) await refreshStatus();
      timer = window.setTimeout(() => void poll(), POLL_MS);
    };
    void poll();
    document.onvisibilitychange = () => void (document.hidden || refreshStatus());
    return () => window.clearTimeout(timer);
  }, []);
  return reading;
}
