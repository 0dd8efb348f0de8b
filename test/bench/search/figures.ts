import type { MemoryUse, measureEmptyExtension } from './background.ts';
import type { measureFloor, SearchTiming } from './calls.ts';
import type { sweep, timeSync } from './sync.ts';
import type { measureThreads } from './threads.ts';

type Outcome<Measure extends (...args: any[]) => unknown> = Awaited<ReturnType<Measure>>;

/** What a run has measured at one size. A part is missing if its phase was left out. */
export interface Figures {
  size: number;
  provider: string;
  version?: string;
  /** What was taken from an earlier run. */
  reused: string[];
  profiled: boolean;
  notmuchSeconds?: number;
  sync?: Outcome<typeof timeSync>;
  sweep?: Outcome<typeof sweep>;
  busySearches?: number[];
  coldSearches?: SearchTiming[];
  warmSearches?: SearchTiming[];
  floor?: Outcome<typeof measureFloor>;
  threads?: Outcome<typeof measureThreads>;
  restarts?: number[];
  empty?: Outcome<typeof measureEmptyExtension>;
  peak: { sync?: MemoryUse; sweep?: MemoryUse; busySync?: MemoryUse };
  idle: { afterSweep?: MemoryUse; afterCalls?: MemoryUse };
  disk: { mailsill?: number; fts5?: number; notmuchIndex?: number; notmuchMail?: number };
}
