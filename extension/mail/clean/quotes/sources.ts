/** Tells a quote from a writer's own lines behind `>`, by whether earlier mail has its words. */

const WORD = /[\p{L}\p{N}]+/gu;
/** A webmail or a mail program may write a link's target in its own way. */
const LINK_TARGET = /<(?:https?|mailto):[^\s<>]*>/gi;
/** What is looked through of each earlier message. */
const MOST_CHARACTERS = 200_000;

const wordsOf = (text: string): string[] => text.replace(LINK_TARGET, ' ').match(WORD) ?? [];

/** Gives a test of whether a line's words stand in one of these texts, next to each other as they do in the line. */
export function repeatsFrom(texts: readonly string[]): (line: string) => boolean {
  let known: Set<string> | undefined;
  const collect = (): Set<string> => {
    const found = new Set<string>();
    for (const words of texts.map((text) => wordsOf(text.slice(0, MOST_CHARACTERS))))
      words.forEach((word, i) => found.add(word).add(`${words[i - 1]} ${word}`));
    return found;
  };
  return (line) => {
    const source = (known ??= collect());
    return wordsOf(line).every((word, i, words) => source.has(i === 0 ? word : `${words[i - 1]} ${word}`));
  };
}
