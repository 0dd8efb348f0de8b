/** Says what a webmail's reply looked like, and where it was not understood, without any of its values. */
import type { z } from 'zod';
import { ProviderError } from './errors.ts';

const MAX_DEPTH = 7;
const MAX_LENGTH = 1500;
/** A longer array of like items is a list, of which the first item tells enough. */
const MAX_LIKE_ITEMS = 2;

/** A reply of an unknown shape. `shape` is for the self-check's report. */
export class ReplyShapeError extends ProviderError {
  constructor(
    message: string,
    readonly shape: string,
  ) {
    super('protocol', message);
  }
}

/**
 * Types and positions, such as `[0:number, 2:[0:string]]`; null slots are left out. Any key could be data,
 * so a key is shown only if it is among `fieldNames`, the protocol's own.
 */
export function shapeOf(value: unknown, fieldNames: ReadonlySet<string> = new Set()): string {
  let room = MAX_LENGTH;
  const join = (entries: [string, unknown][], depth: number): string => {
    const shown: string[] = [];
    for (const [label, item] of entries) {
      if (room <= 0) break;
      room -= label.length + 9;
      shown.push(`${label}:${describe(item, depth + 1)}`);
    }
    return shown.join(', ');
  };
  const describe = (item: unknown, depth: number): string => {
    if (item === null) return 'null';
    if (typeof item !== 'object') return typeof item;
    if (depth >= MAX_DEPTH) return Array.isArray(item) ? '[…]' : '{…}';
    if (!Array.isArray(item)) {
      const fields = Object.entries(item);
      return `{${join(
        fields.map(([key, field]): [string, unknown] => [fieldNames.has(key) ? key : '?', field]),
        depth,
      )}}`;
    }
    const slots: unknown[] = item;
    if (slots.length > MAX_LIKE_ITEMS && slots.every((slot) => typeof slot === 'object' && slot !== null)) {
      return `[${slots.length} × ${describe(slots[0], depth + 1)}]`;
    }
    return `[${join(
      slots.flatMap((slot, index): [string, unknown][] => (slot === null ? [] : [[String(index), slot]])),
      depth,
    )}]`;
  };
  const shape = describe(value, 0);
  return room > 0 && shape.length <= MAX_LENGTH ? shape : `${shape.slice(0, MAX_LENGTH - 1)}…`;
}

/** Such as "a string". */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  return withArticle(Array.isArray(value) ? 'array' : typeof value);
}

const withArticle = (noun: string): string => `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;

/** The error for a reply whose value at `path` is not what was `expected`, such as "a number". */
export function unexpectedAt(
  request: string,
  reply: unknown,
  path: readonly PropertyKey[],
  expected: string,
  fieldNames?: ReadonlySet<string>,
): ReplyShapeError {
  let parent = reply;
  let found = reply;
  for (const key of path) {
    if (typeof found !== 'object' || found === null) {
      found = undefined;
      break;
    }
    parent = found;
    found = Reflect.get(found, key);
  }
  const position = path
    .map((key) => (/^\d+$/.test(String(key)) ? `[${String(key)}]` : `.${String(key)}`))
    .join('');
  return new ReplyShapeError(
    `${request} reply: expected ${expected} at ${position || 'the top'}, found ${kindOf(found)}`,
    shapeOf(parent, fieldNames),
  );
}

/**
 * The reply as `schema` reads it, or a ReplyShapeError that names the request and the position.
 * The position holds the schema's keys, so the schema must have no `z.record`, whose keys are data.
 */
export function parseReply<T>(
  request: string,
  schema: z.ZodType<T>,
  reply: unknown,
  fieldNames?: ReadonlySet<string>,
): T {
  const result = schema.safeParse(reply);
  if (result.success) return result.data;
  const issue = result.error.issues[0];
  throw unexpectedAt(request, reply, issue?.path ?? [], expectation(issue), fieldNames);
}

/** Zod's own messages can quote values and keys. A custom check may say what it wants in `params.expected`. */
function expectation(issue: z.core.$ZodIssue | undefined): string {
  if (issue?.code === 'invalid_type')
    return withArticle(issue.expected === 'tuple' ? 'array' : issue.expected);
  const stated: unknown = issue?.code === 'custom' ? issue.params?.expected : undefined;
  return typeof stated === 'string' ? stated : 'a value of another form';
}
