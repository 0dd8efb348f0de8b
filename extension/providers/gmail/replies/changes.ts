import { z } from 'zod';
import { parseReply } from '../../reply-shape.ts';
import {
  boxedVersion,
  labelDefinitions,
  labelTotals,
  listOf,
  message,
  positions,
  success,
  threadId,
  threadRow,
  type LabelDefinition,
  type LabelTotals,
  type WireMessage,
  type WireThread,
} from './records.ts';

export interface ThreadChange {
  threadId: string;
  /** The thread as it now is. The other kinds of change only say where to look. */
  thread: WireThread | null;
  added: WireMessage | null;
  /** Messages that left the thread or whose labels changed. */
  touchedIds: string[];
}

/** A reply of `/i/s`. */
export interface ChangesReply {
  /** The results of writes; status 0 is success. */
  acks: { op: number; status: number }[];
  changes: ThreadChange[];
  /** Gmail held some changes back, and no way to ask for them is known. */
  partial: boolean;
  syncVersion: number | null;
  /** Possibly only some. */
  labels: LabelDefinition[];
  totals: LabelTotals | null;
}

const ids = listOf(z.string());

const payload = positions({
  0: positions({ 0: message }).nullable(),
  2: positions({ 0: ids }).nullable(),
  4: positions({ 2: ids }).nullable(),
  6: threadRow.nullable(),
});

const change: z.ZodType<ThreadChange> = positions({
  0: positions({ 0: threadId, 2: payload.nullable() }),
}).transform(({ 0: { 0: id, 2: slots } }) => ({
  threadId: id,
  thread: slots?.[6] ?? null,
  added: slots?.[0]?.[0] ?? null,
  touchedIds: slots?.[2]?.[0] ?? slots?.[4]?.[2] ?? [],
}));

const frame = positions({
  0: positions({ 0: listOf(positions({ 0: z.number(), 1: z.number() })) }).nullable(),
  1: positions({
    0: success.nullable(),
    2: labelDefinitions,
    5: listOf(change),
    6: z.number().nullable(),
    7: z.number().nullable(),
  }).nullable(),
  2: labelTotals.nullable(),
  3: boxedVersion,
});

export function parseChanges(reply: unknown): ChangesReply {
  const { 0: writes, 1: feed, 2: totals, 3: version } = parseReply('s', frame, reply);
  return {
    acks: writes?.[0].map((ack) => ({ op: ack[0], status: ack[1] })) ?? [],
    changes: feed?.[5] ?? [],
    partial: feed?.[6] === 1,
    syncVersion: feed?.[7] ?? version?.[0] ?? null,
    labels: feed?.[2].filter((label) => label !== null) ?? [],
    totals,
  };
}
