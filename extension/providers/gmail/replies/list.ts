import { z } from 'zod';
import { parseReply, ReplyShapeError, unexpectedAt } from '../../reply-shape.ts';
import {
  boxedVersion,
  labelDefinitions,
  labelTotals,
  listOf,
  partialThreadRow,
  positions,
  success,
  threadId,
  threadRow,
  type LabelDefinition,
  type LabelTotals,
  type WireThread,
} from './records.ts';

/** A row that was understood in part, or not at all. */
interface OddRow {
  id: string | null;
  error: ReplyShapeError;
}

/** A reply of `/i/bv`. */
export interface ListReply {
  /** With what could be read of the odd rows. */
  threads: WireThread[];
  oddRows: OddRow[];
  /** As sent, understood or not. */
  rowCount: number;
  hasMore: boolean;
  /** How many threads match, where Gmail counted them all. */
  exactTotal: number | null;
  syncVersion: number;
  labels: LabelDefinition[] | null;
  /** Some definitions were not understood, and are not among `labels`. */
  oddLabels?: true;
  totals: LabelTotals | null;
}

const EXACT = 2;
/** So many odd rows, where they outnumber the others, mean that the layout has changed. */
const MANY_ODD_ROWS = 3;

const frame = positions({
  0: success,
  1: labelDefinitions,
  2: listOf(z.unknown()),
  3: z.number().nullable(),
  4: z.number().nullable(),
  6: labelTotals.nullable(),
  11: positions({ 0: z.number().nullable(), 1: z.number().nullable() }).nullable(),
  18: boxedVersion,
});

/** The newer search puts its rows in sections, at one of two places. Other layouts may use these for anything. */
const sections = listOf(positions({ 1: listOf(z.unknown()) })).catch([]);
const sectioned = positions({ 15: sections, 19: sections });

interface Placed {
  row: unknown;
  path: number[];
}

const placed = (rows: unknown[], path: number[]): Placed[] =>
  rows.map((row, index) => ({ row, path: [...path, index] }));

function findRows(reply: unknown, plain: unknown[]): Placed[] {
  if (plain.length > 0) return placed(plain, [2]);
  const found = parseReply('bv', sectioned, reply);
  const index = found[19].length > 0 ? 19 : 15;
  return found[index].flatMap((section, number) => placed(section[1], [index, number, 1]));
}

const wholeRow = threadRow.refine(({ messages }) => messages.length > 0, {
  path: [0, 4],
  params: { expected: 'a list of messages' },
});
const rowId = positions({ 0: positions({ 3: threadId }) }).transform((row) => row[0][3]);

/** Reads the row again from the top of the reply, so that the error has its whole position. */
function errorAt(reply: unknown, path: number[]): ReplyShapeError {
  const schema = path.reduceRight<z.ZodType>((inner, index) => positions({ [index]: inner }), wholeRow);
  try {
    parseReply('bv', schema, reply);
  } catch (error) {
    if (error instanceof ReplyShapeError) return error;
  }
  return unexpectedAt('bv', reply, path, 'a row');
}

/** One odd record among years of mail must cost that record only. */
function readRows(reply: unknown, rows: Placed[]): Pick<ListReply, 'threads' | 'oddRows'> {
  const oddRows: OddRow[] = [];
  const threads = rows.flatMap(({ row, path }) => {
    const whole = wholeRow.safeParse(row);
    if (whole.success) return whole.data;
    oddRows.push({ id: rowId.safeParse(row).data ?? null, error: errorAt(reply, path) });
    return partialThreadRow.safeParse(row).data ?? [];
  });
  const mostlyOdd = oddRows.length >= MANY_ODD_ROWS && oddRows.length > rows.length / 2;
  if (oddRows[0] && (mostlyOdd || threads.length === 0)) throw oddRows[0].error;
  return { threads, oddRows };
}

export function parseList(reply: unknown): ListReply {
  const slots = parseReply('bv', frame, reply);
  const ending = slots[11]?.[0] ?? null;
  if (slots[3] === null && ending === null) throw unexpectedAt('bv', reply, [3], 'a number');
  const hasMore = slots[3] === null ? ending !== EXACT : slots[3] !== 0;
  const syncVersion = slots[4] ?? slots[18]?.[0] ?? null;
  if (syncVersion === null) throw unexpectedAt('bv', reply, [4], 'a number');
  const rows = findRows(reply, slots[2]);
  const { threads, oddRows } = readRows(reply, rows);

  // Each of these may be unset in the schema, so a field that moved would otherwise read as "nothing there".
  const messages = threads.flatMap((thread) => thread.messages);
  if (rows[0] && messages.length > 0 && messages.every(({ labels }) => !labels)) {
    throw unexpectedAt('bv', reply, [...rows[0].path, 0, 4, 0, 10], 'a list of labels');
  }
  const total = slots[11]?.[1] ?? 0;
  if (rows.length === 0 && !hasMore && total > 0) throw unexpectedAt('bv', reply, [2], 'a list of threads');
  const labels = slots[1].filter((label) => label !== null);
  return {
    threads,
    oddRows,
    rowCount: rows.length,
    hasMore,
    exactTotal: ending === EXACT ? total : null,
    syncVersion,
    // Every mailbox has the system labels.
    labels: labels.length > 0 ? labels : null,
    ...(labels.length < slots[1].length && { oddLabels: true }),
    totals: slots[6],
  };
}
