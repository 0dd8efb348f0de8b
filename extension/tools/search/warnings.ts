import type { SearchArgs } from '../../../shared/tools/index.ts';
import { keepSized } from '../../search/column-filters.ts';
import { readsContent, ROLES, type Filter } from '../../search/query/query.ts';
import { Flag } from '../../store/flags.ts';
import type { HeaderView } from '../../store/views.ts';
import type { KeySet } from '../../text-index/key-set.ts';

interface Searched {
  view: HeaderView;
  /** False for the metadata tool, whose warnings say nothing of content. */
  content: boolean;
  unknownFields: string[];
  /** The messages without a whole body that meet the filters that read no content. */
  unsearched: KeySet;
}

export const messages = (count: number): string => (count === 1 ? '1 message' : `${count} messages`);

/** Why one account may hold more matches than were found. */
export async function warningsOf(
  filters: Filter[],
  countBy: SearchArgs['count_by'],
  searched: Searched,
): Promise<string[]> {
  const { view, content, unknownFields } = searched;
  const used = [...filters.flatMap(fieldsOf), ...((countBy && COUNTED_FIELDS[countBy]) ?? [])];
  const lacking = unknownFields.filter((field) => used.includes(field));
  const unknown = lacking.filter((field) => !LEARNT_FIELDS.includes(field));
  const warnings = lacking
    .filter((field) => LEARNT_FIELDS.includes(field))
    .map((field) => `${field} is not known for some mail, so the matches may be wrong or too few.`);
  if (unknown.length > 0) {
    warnings.push(
      `the webmail withholds ${unknown.join(', ')} for some mail, so the matches may be wrong or too few.`,
    );
  }
  if (filters.some(({ kind }) => kind === 'answered') && view.columns.tally.incomplete > 0)
    warnings.push(
      "some mail's headers are not complete, so it counts as answered if the person wrote next in its thread.",
    );
  if (filters.some(({ kind }) => kind === 'larger' || kind === 'smaller')) {
    const visible = view.columns.keysWith(Flag.visible);
    const sized = await keepSized(
      visible.copy(),
      view.columns,
      [-1, Infinity],
      content && view.mode === 'full',
    );
    const count = visible.size - sized.size;
    if (count > 0)
      warnings.push(`the size of ${messages(count)} is not known; larger: and smaller: match none of them.`);
  }
  if (filters.some(({ kind }) => kind === 'category') && !view.folders.some(({ category }) => category)) {
    warnings.push('it has no tabs, so all its mail counts as category:primary.');
  }
  if (content && view.mode !== 'full') {
    warnings.push('it is in metadata mode, so only its headers were searched, and its rows have no snippet.');
  } else if (content && filters.some(readsContent)) {
    warnings.push(...bodyWarnings(searched));
  }
  return warnings.map((warning) => `${view.address}: ${warning}`);
}

/** These can also be unknown because of the mode, or because sync has yet to come to them. */
const LEARNT_FIELDS = ['bulk', 'list_id', 'invite'];
const COUNTED_FIELDS: Partial<Record<string, string[]>> = { recipient: ['to', 'cc'], list: ['list_id'] };
const WORD_FIELDS = ['subject', 'from', 'to', 'cc'];
const FLAG_FIELDS = { [Flag.hasAttachment]: 'has_attachment', [Flag.bulk]: 'bulk', [Flag.invite]: 'invite' };

/** The header fields that a filter rests on, by their names in `unknown_fields`. */
function fieldsOf(filter: Filter): string[] {
  if (filter.kind === 'text' && filter.scope === 'with') return [...ROLES];
  if (filter.kind === 'text' && filter.scope === 'list') return ['list_id'];
  if (filter.kind === 'text') return filter.scope === 'words' ? WORD_FIELDS : [filter.scope];
  if (filter.kind === 'about') return WORD_FIELDS;
  if (filter.kind === 'me') return [filter.role];
  if (filter.kind === 'flag') return [FLAG_FIELDS[filter.flag] ?? []].flat();
  return filter.kind === 'rfcMessageId' ? ['rfc_message_id'] : [];
}

function bodyWarnings({ view, unsearched }: Searched): string[] {
  const partial = unsearched.copy().intersect(view.columns.keysWith(Flag.bodyStored)).size;
  const missing = unsearched.size - partial;
  return [
    ...(missing > 0
      ? [`the body is not synced yet for ${messages(missing)}, so only the headers were searched.`]
      : []),
    ...(partial > 0
      ? [`the body is stored only in part for ${messages(partial)}; reading one fetches the rest.`]
      : []),
  ];
}
