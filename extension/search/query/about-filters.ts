import type { Field } from '../../text-index/documents.ts';
import { describedWords, MOST_WORDS } from '../about/description.ts';
import { ValueError, type AboutFilter, type Query, type TextFilter } from './query.ts';
import { WORD_FIELDS } from './text-filters.ts';

export function aboutFilter(text: string, warnings: Set<string>): AboutFilter {
  const words = describedWords(text);
  if (words.length === 0)
    throw new ValueError(`"${text}" has no letter or digit to look for.`, 'Punctuation is not indexed.');
  if (words.length > MOST_WORDS) warnings.add(`about: Only its first ${MOST_WORDS} words were looked for.`);
  return { kind: 'about', words: words.slice(0, MOST_WORDS), fields: WORD_FIELDS };
}

/** The text of a condition that asks only for words, wherever they stand. */
function plainWords(query: Query): string | undefined {
  if (query.kind === 'text') return query.scope === 'words' ? query.value.text : undefined;
  if (!('children' in query)) return undefined;
  const texts = query.children.map(plainWords);
  return texts.includes(undefined) ? undefined : texts.join(' ');
}

/** Any word of a subject will do, but a person must have every word of the name or address. */
function forgiving({ scope, value, patterns }: TextFilter): AboutFilter[] {
  const fields = [...new Set(patterns.flatMap((pattern): readonly Field[] => pattern.fields))];
  const texts = scope === 'subject' ? [value.text] : value.text.split(/[\s@.<>]+/);
  return texts
    .map((text): AboutFilter => ({ kind: 'about', words: describedWords(text).slice(0, MOST_WORDS), fields }))
    .filter(({ words }) => words.length > 0)
    .slice(0, MOST_WORDS);
}

/** The same conditions, with their words forgiven as those of `about` are. Null if they have no words. */
export function nearConditions(conditions: Query[]): Query[] | null {
  const isForgiven = (condition: Query): condition is TextFilter =>
    condition.kind === 'text' && !['words', 'filename', 'list'].includes(condition.scope);
  const words = describedWords(conditions.flatMap((each) => plainWords(each) ?? []).join(' '));
  const forgiven = conditions.filter(isForgiven).flatMap(forgiving);
  if (words.length > 0)
    forgiven.push({ kind: 'about', words: words.slice(0, MOST_WORDS), fields: WORD_FIELDS });
  const others = conditions.filter((each) => !isForgiven(each) && plainWords(each) === undefined);
  return forgiven.length > 0 ? [...others, ...forgiven] : null;
}
