import { useState } from 'preact/hooks';
import { messageOf } from '../../../shared/errors.ts';
import { refreshStatus } from './use-status.ts';

export interface Action {
  busy: boolean;
  /** Why the last run failed. */
  error: string | null;
  run: (work: () => Promise<unknown>) => void;
}

/** Runs what a control does, one run at a time, and shows its effect as soon as it ends. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);

  async function perform(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError(null);
    try {
      await work();
    } catch (failure) {
      setError(messageOf(failure));
    }
    await refreshStatus();
    setBusy(false);
  }

  return { busy, error, run: (work) => void (busy || perform(work)) };
}
