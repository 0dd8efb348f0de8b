import * as masks from '../../search/masks.ts';
import { readsContent, type Filter } from '../../search/query/query.ts';
import { Flag } from '../../search/source.ts';
import type { HeaderView } from '../../store/views.ts';

interface Searched {
  view: HeaderView;
  /** False for the metadata tool, whose warnings say nothing of content. */
  content: boolean;
  unknownFields: string[];
  /** The messages that meet the filters that read no content. */
  candidates: masks.Mask;
}

const messages = (count: number): string => (count === 1 ? '1 message' : `${count} messages`);

/** Why one account may hold more matches than were found. */
export function warningsOf(filters: Filter[], searched: Searched): string[] {
  const { view, content, unknownFields } = searched;
  const used = filters.flatMap(fieldsOf);
  const unknown = unknownFields.filter((field) => used.includes(field));
  const warnings: string[] = [];
  if (unknown.length > 0) {
    warnings.push(
      `the webmail withholds ${unknown.join(', ')} for some mail, so the matches may be wrong or too few.`,
    );
  }
  if (filters.some(({ kind }) => kind === 'larger' || kind === 'smaller')) {
    const unsized = masks.invert(
      masks.sizedBetween(view.columns, -1, Infinity, content && view.mode === 'full'),
    );
    masks.intersect(unsized, masks.withFlag(view.columns, Flag.visible, true));
    const count = masks.countOf(unsized);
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

/** The header fields that a filter rests on, by their names in `unknown_fields`. */
function fieldsOf(filter: Filter): string[] {
  if (filter.kind === 'text')
    return filter.scope === 'words' ? ['subject', 'from', 'to', 'cc'] : [filter.scope];
  if (filter.kind === 'me') return [filter.role];
  if (filter.kind === 'flag' && filter.flag === Flag.hasAttachment) return ['has_attachment'];
  return filter.kind === 'rfcMessageId' ? ['rfc_message_id'] : [];
}

function bodyWarnings({ view, candidates }: Searched): string[] {
  const { flags, count } = view.columns;
  let missing = 0;
  let partial = 0;
  for (let key = 0; key < count; key++) {
    const state = (flags[key] ?? 0) & (Flag.bodyStored | Flag.bodyPartial);
    if (state === Flag.bodyStored || candidates[key] === 0) continue;
    if (state === 0) missing++;
    else partial++;
  }
  return [
    ...(missing > 0
      ? [`the body is not synced yet for ${messages(missing)}, so only the headers were searched.`]
      : []),
    ...(partial > 0
      ? [`the body is stored only in part for ${messages(partial)}; reading one fetches the rest.`]
      : []),
  ];
}
