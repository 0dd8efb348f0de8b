/** Why a search found nothing. Each guess is tried as a search of its own. */
import type { Conjunction } from '../../search/evaluate.ts';
import { ROLES, type Query, type TextFilter } from '../../search/query/query.ts';
import { personFilter, wordsFilter } from '../../search/query/text-filters.ts';
import { messages } from './warnings.ts';

/** A query of more words than this has too many to blame one. */
const MOST_WORDS = 20;

/** How many messages meet all of the conditions. */
type Counter = (conditions: Query[]) => Promise<number>;

const written = ({ value: { text, prefix } }: Pick<TextFilter, 'value'>): string =>
  `"${text}${prefix ? '*' : ''}"`;

export const noMailHas = (word: string, content: boolean): string =>
  `No ${content ? 'stored mail' : 'subject or address'} has the word ${word}.`;

export async function whyNoMatch(
  { children }: Conjunction,
  content: boolean,
  count: Counter,
): Promise<string[]> {
  const warnings: string[] = [];
  const isAnywhere = async (filter: Query): Promise<boolean> =>
    (await count([filter, { kind: 'anywhere' }])) > 0;
  for (const word of children.flatMap(wordsIn).slice(0, MOST_WORDS)) {
    if (await isAnywhere(word)) continue;
    warnings.push(noMailHas(written(word), content));
  }
  const alternatives = children.flatMap((child) =>
    alternativesIn(child).map((each) => [child, each] as const),
  );
  for (const [child, condition] of alternatives.slice(0, MOST_WORDS)) {
    const others = children.filter((other) => other !== child);
    const before = warnings.length;
    for (const [words, sibling] of siblingsOf(condition)) {
      const found = await count([...others, sibling]);
      if (found > 0) warnings.push(`${words} finds ${messages(found)}.`);
    }
    const isPerson = condition.kind === 'text' && !['words', 'subject', 'filename'].includes(condition.scope);
    if (isPerson && warnings.length === before && !(await isAnywhere(condition)))
      warnings.push(`No stored mail matches ${condition.scope.replace('_', '')}:${written(condition)}.`);
  }
  return warnings;
}

const alternativesIn = (query: Query): Query[] =>
  query.kind === 'or' ? query.children.flatMap(alternativesIn) : [query];

/** Each word that is looked for, those of a phrase one by one. */
function wordsIn(query: Query): TextFilter[] {
  if ('children' in query) return query.children.flatMap(wordsIn);
  if (query.kind !== 'text' || (query.scope !== 'words' && query.scope !== 'subject')) return [];
  const words = query.value.text.trim().split(/\s+/);
  return words.flatMap(
    (text, i) => wordsFilter({ text, prefix: query.value.prefix && i === words.length - 1 }) ?? [],
  );
}

/** What the person may have meant by a condition, each with the words that propose it. */
function siblingsOf(condition: Query): [string, Query][] {
  if (condition.kind !== 'text' && condition.kind !== 'me') return [];
  const [scope, value] =
    condition.kind === 'me'
      ? [condition.role, { text: 'me', prefix: false }]
      : [condition.scope, condition.value];
  const anywhere = scope === 'subject' && wordsFilter(value);
  if (anywhere) return [[`Without subject:, ${written(anywhere)}`, anywhere]];
  if (!ROLES.some((role) => role === scope)) return [];
  return ROLES.filter((role) => role !== scope).map((role) => [
    `In place of ${scope}:, ${role}:${written({ value })}`,
    personFilter(role, value),
  ]);
}
