import { z } from 'zod';
import { sweepFields } from '../../sweep-plan.ts';
import { upgraded } from './checkpoint-upgrade.ts';

/** A place in the mailbox, which is listed newest first in windows of `before:SECONDS`. */
const cursor = z.object({
  /** Null is the newest window. */
  before: z.number().nullable(),
  /** The `before` of the window that led here. */
  previous: z.number().nullable(),
  /** That window's last row, which this one lists again. */
  anchor: z.string().nullable(),
});
export type WindowCursor = z.output<typeof cursor>;

export const NEWEST: WindowCursor = { before: null, previous: null, anchor: null };

const gap = z.record(z.string(), z.number().optional());

const pollRun = z.object({
  /** The sync version before this poll: listing goes on while rows are newer. */
  since: z.number(),
  cursor: cursor.nullable(),
  /** Dates at which the cache may be wrong, newest first. */
  datesToCheck: z.array(z.number()),
  windowsLeft: z.number(),
  /** The gap in the counts before this poll. Null once Trash, Spam and Drafts have been checked against it. */
  gapBefore: gap.nullable().default(null),
});
export type PollRun = z.output<typeof pollRun>;

/** How sure it is that the cache differs from the mailbox. */
const mismatch = z.enum(['certain', 'possible']);
export type Mismatch = z.output<typeof mismatch>;

const audit = z.object({
  /** Gmail's counts at the last poll. */
  totals: z.record(z.string(), z.number()).default({}),
  /** Null until a listing has shown it. */
  conversationView: z.boolean().nullable().default(null),
  acceptedGap: gap.default({}),
  /** What polls have seen, apart from the counts, since the last complete sweep began. */
  mismatch: mismatch.nullable().default(null),
  /** The mailbox has changed since then, and any change can hide a deletion. */
  hasChanged: z.boolean().default(false),
  /** When the whole mailbox was last listed. */
  listedAt: z.number().default(0),
  /** How many complete sweeps in a row have found nothing, by their cause. */
  emptySweeps: z.record(mismatch, z.number()).default({ certain: 0, possible: 0 }),
});
export type Audit = z.output<typeof audit>;

const schema = z.object({
  /** The sync version up to which polls have read. */
  version: z.number().nullable().default(null),
  /** Null once the backfill is over. */
  backfill: cursor.nullable().default(NEWEST),
  completeSince: z.number().nullable().default(null),
  poll: pollRun.nullable().default(null),
  ...sweepFields(z.object({ cursor, skipped: z.number(), gapAtStart: gap.default({}) })),
  /** How many of the latest polls could not use the change feed, and when it was last tried. */
  feedFailures: z.number().default(0),
  feedTriedAt: z.number().default(0),
  /** Rows that were not understood, and seconds that hold more threads than Gmail would list. */
  skipped: z.number().default(0),
  downloadsMarkRead: z.boolean().default(false),
  audit: audit.prefault({}),
});
export type GmailCheckpoint = z.output<typeof schema>;

/** One that cannot be read starts the listing over, which loses nothing. */
export const readCheckpoint = (stored: unknown): GmailCheckpoint =>
  schema.safeParse(upgraded(stored)).data ?? schema.parse({});
