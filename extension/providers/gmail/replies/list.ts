import { z } from 'zod';
import { parseReply, unexpectedAt } from '../../reply-shape.ts';
import {
  boxedVersion,
  labelDefinition,
  labelTotals,
  listOf,
  positions,
  success,
  threadRow,
  type LabelDefinition,
  type LabelTotals,
  type WireThread,
} from './records.ts';

/** A reply of `/i/bv`. */
export interface ListReply {
  threads: WireThread[];
  hasMore: boolean;
  /** How many threads match, where Gmail counted them all. */
  exactTotal: number | null;
  syncVersion: number;
  labels: LabelDefinition[] | null;
  totals: LabelTotals | null;
}

const EXACT = 2;

const frame = positions({
  0: success,
  1: z.array(labelDefinition).nullable(),
  2: listOf(threadRow),
  3: z.number(),
  4: z.number().nullable(),
  6: labelTotals.nullable(),
  11: positions({ 0: z.number().nullable(), 1: z.number().nullable() }).nullable(),
  18: boxedVersion,
});

/** The newer search puts its rows in sections, at one of two places. */
const sections = listOf(positions({ 1: listOf(threadRow) }));
const sectioned = positions({ 15: sections, 19: sections });

function findRows(reply: unknown, plain: WireThread[]): { threads: WireThread[]; path: number[] } {
  if (plain.length > 0) return { threads: plain, path: [2] };
  const found = parseReply('bv', sectioned, reply);
  const index = found[19].length > 0 ? 19 : 15;
  return { threads: found[index].flatMap((section) => section[1]), path: [index, 0, 1] };
}

export function parseList(reply: unknown): ListReply {
  const slots = parseReply('bv', frame, reply);
  const { threads, path } = findRows(reply, slots[2]);
  const syncVersion = slots[4] ?? slots[18]?.[0] ?? null;
  if (syncVersion === null) throw unexpectedAt('bv', reply, [4], 'a number');

  // Each of these may be unset in the schema, so a field that moved would otherwise read as "nothing there".
  const bare = threads.findIndex((thread) => thread.messages.length === 0);
  if (bare >= 0) throw unexpectedAt('bv', reply, [...path, bare, 0, 4], 'a list of messages');
  if (threads.length > 0 && threads.every(({ messages }) => messages.every(({ labels }) => !labels))) {
    throw unexpectedAt('bv', reply, [...path, 0, 0, 4, 0, 10], 'a list of labels');
  }
  const total = slots[11]?.[1] ?? 0;
  const exactTotal = slots[11]?.[0] === EXACT ? total : null;
  if (threads.length === 0 && slots[3] === 0 && total > 0) {
    throw unexpectedAt('bv', reply, [2], 'a list of threads');
  }
  return { threads, hasMore: slots[3] !== 0, exactTotal, syncVersion, labels: slots[1], totals: slots[6] };
}
