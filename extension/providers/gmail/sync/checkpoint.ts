import { z } from 'zod';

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

const pollRun = z.object({
  /** The sync version before this poll: listing goes on while rows are newer. */
  since: z.number(),
  cursor: cursor.nullable(),
  /** Dates at which the cache may be wrong, newest first. */
  doubts: z.array(z.number()),
  windowsLeft: z.number(),
});
export type PollRun = z.output<typeof pollRun>;

const audit = z.object({
  /** Gmail's counts at the last poll, and whether they still have to be compared with the cache. */
  totals: z.record(z.string(), z.number()).default({}),
  due: z.boolean().default(true),
  countedAt: z.number().default(0),
  /** A difference in counts that sweeping does not remove. */
  accepted: z.string().default(''),
  /** The difference for which a sweep was last asked. */
  asked: z.object({ drift: z.string(), version: z.number(), sweeps: z.number() }).nullable().default(null),
  /** The difference for which Trash, Spam and Drafts were last looked through. */
  tidied: z.string().default(''),
  /** The cache is known to differ from the mailbox; or it merely may. */
  differs: z.boolean().default(false),
  mayDiffer: z.boolean().default(false),
  listedAt: z.number().default(0),
  sweptOnHunchAt: z.number().default(0),
  /** How many sweeps in a row have left the counts unequal, and how many on a hunch have found nothing. */
  vainCounts: z.number().default(0),
  vainHunches: z.number().default(0),
});
export type Audit = z.output<typeof audit>;

const schema = z.object({
  /** The sync version up to which polls have read. */
  version: z.number().nullable().default(null),
  /** Null once the backfill is over. */
  backfill: cursor.nullable().default(NEWEST),
  completeSince: z.number().nullable().default(null),
  poll: pollRun.nullable().default(null),
  sweep: z.object({ cursor, skipped: z.number() }).nullable().default(null),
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
  schema.safeParse(stored).data ?? schema.parse({});
