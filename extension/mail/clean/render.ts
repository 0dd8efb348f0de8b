import type { BodyPart } from '../model.ts';

interface RenderedBody {
  text: string;
  omissions: ('quoted_text' | 'signature')[];
}

const join = (parts: readonly BodyPart[]): string => parts.map((part) => part.text).join('');

/** The text that a reader gets from stored parts, and the names of what was left out of it. */
export function renderBody(
  parts: readonly BodyPart[],
  { includeQuoted }: { includeQuoted: boolean },
): RenderedBody {
  const kept = includeQuoted ? parts : parts.filter(({ kind }) => kind === 'new');
  const text = kept.length === parts.length ? '' : join(kept).trimEnd();
  if (text === '') return { text: join(parts), omissions: [] };

  const omissions: RenderedBody['omissions'] = [];
  if (parts.some(({ kind }) => kind === 'quote')) omissions.push('quoted_text');
  if (parts.some(({ kind }) => kind === 'signature')) omissions.push('signature');
  return { text, omissions };
}
