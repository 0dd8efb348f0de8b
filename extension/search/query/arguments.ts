import type { SearchArgs } from '../../../shared/tools/index.ts';
import { Flag } from '../../store/flags.ts';
import { aboutFilter } from './about-filters.ts';
import { OPERATORS, type Operator } from './operators.ts';
import { parseQuery } from './parse.ts';
import { readAt, type Query, type QueryContext } from './query.ts';

/** A call's query and other filters, all of which a message must meet. A blank argument is left out. */
export function conditionsOf(args: SearchArgs, context: QueryContext): Query[] {
  const parsed = args.query?.trim() ? parseQuery(args.query, context) : null;
  const conditions = parsed?.kind === 'and' ? parsed.children : parsed ? [parsed] : [];
  for (const name of ['from', 'to', 'subject', 'folder', 'after', 'before'] as const) {
    const text = args[name]?.trim();
    if (!text) continue;
    const operator: Operator = OPERATORS[name === 'folder' ? 'in' : name];
    conditions.push(
      readAt(
        () => name,
        () => operator({ text, prefix: false }, context),
      ),
    );
  }
  const about = args.about?.trim();
  if (about)
    conditions.push(
      readAt(
        () => 'about',
        () => aboutFilter(about, context.warnings),
      ),
    );
  const { is_unread: unread, is_pinned: pinned, has_attachment: attached } = args;
  if (unread !== undefined) conditions.push({ kind: 'flag', flag: Flag.seen, set: !unread });
  if (pinned !== undefined) conditions.push({ kind: 'flag', flag: Flag.flagged, set: pinned });
  if (attached !== undefined) conditions.push({ kind: 'flag', flag: Flag.hasAttachment, set: attached });
  return conditions;
}
