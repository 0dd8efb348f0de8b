import { Refusal, type Reply } from '../exchange.ts';

/** Protobuf as an array: unset positions are `null`, and trailing ones are cut off. */
export function sparse(fields: Record<number, unknown>): unknown[] {
  const record: unknown[] = [];
  for (const key in fields) {
    const position = Number(key);
    if (fields[position] === undefined) continue;
    while (record.length < position) record.push(null);
    record.push(fields[position]);
  }
  return record;
}

/** An empty list is left unset. */
export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

const CODES: Record<number, number> = { 400: 3, 401: 16, 403: 7 };

export const syncError = (status: number): Reply => ({
  status,
  json: sparse({ 0: 'er', 5: status, 9: CODES[status] }),
});

export const malformed = (reason: string): Refusal => new Refusal(reason, syncError(400));
