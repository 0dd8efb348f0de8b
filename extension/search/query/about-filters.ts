import type { Field } from '../../text-index/documents.ts';
import { describedWords, MOST_WORDS } from '../about/description.ts';
import { descriptionsOf, ValueError, type AboutFilter, type Query } from './query.ts';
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

const aboutIn = (fields: readonly Field[], text: string): AboutFilter[] => {
  const words = describedWords(text).slice(0, MOST_WORDS);
  return words.length > 0 ? [{ kind: 'about', words, fields }] : [];
};

/** Any word of a subject will do, but a person must have every word of the name or address. */
function forgiving(query: Query): Query {
  if ('children' in query) return { ...query, children: query.children.map(forgiving) };
  if (query.kind !== 'text' || query.scope === 'filename' || query.scope === 'list') return query;
  const { scope, value, patterns } = query;
  const fields = [...new Set(patterns.flatMap((pattern) => pattern.fields))];
  const texts = scope === 'subject' || scope === 'words' ? [value.text] : value.text.split(/[\s@.<>]+/);
  const children = texts.flatMap((text) => aboutIn(fields, text));
  return children.length > 0 ? { kind: 'and', children } : query;
}

/** The same conditions, with their words forgiven as those of `about` are. Null if they have none, or too many. */
export function nearConditions(conditions: Query[]): Query[] | null {
  const children = [
    ...conditions.filter((each) => plainWords(each) === undefined).map(forgiving),
    ...aboutIn(WORD_FIELDS, conditions.flatMap((each) => plainWords(each) ?? []).join(' ')),
  ];
  const added = children.flatMap(descriptionsOf).filter((each) => !conditions.includes(each));
  return added.length > 0 && added.length <= MOST_WORDS ? children : null;
}
