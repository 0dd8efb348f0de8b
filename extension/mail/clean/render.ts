import type { BodyPart } from '../model.ts';

export interface RenderOptions {
  includeQuoted: boolean;
  /** Whether the sender on a quoted `From:` line wrote earlier in the thread. If not, the quote may be the only copy. */
  wroteEarlier?: (quotedSender: string) => boolean;
}

export interface RenderedBody {
  text: string;
  omissions: ('quoted_text' | 'signature')[];
}

const join = (parts: readonly BodyPart[]): string => parts.map((part) => part.text).join('');

/** The text that a reader gets from stored parts, and the names of what was left out of it. */
export function renderBody(parts: readonly BodyPart[], options: RenderOptions): RenderedBody {
  const { includeQuoted, wroteEarlier } = options;
  const isKept = ({ kind, quotedSender }: BodyPart): boolean =>
    kind === 'new' || (quotedSender !== undefined && wroteEarlier?.(quotedSender) === false);

  const kept = includeQuoted ? parts : parts.filter(isKept);
  const text = kept.length === parts.length ? '' : join(kept).trimEnd();
  if (text === '') return { text: join(parts), omissions: [] };

  const keptParts = new Set(kept);
  const lost = (kind: BodyPart['kind']): boolean =>
    parts.some((part) => part.kind === kind && !keptParts.has(part));
  const omissions: RenderedBody['omissions'] = [];
  if (lost('quote')) omissions.push('quoted_text');
  if (lost('signature')) omissions.push('signature');
  return { text, omissions };
}
