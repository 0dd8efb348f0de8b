const MOST_NAMED = 3;

/** For the ids of the messages that share a Message-ID: no warning, or one that names the others. */
export function twinWarnings(twins: string[], taken: string): string[] {
  const others = twins.filter((id) => id !== taken);
  if (others.length === 0) return [];
  const named = others.slice(0, MOST_NAMED).join(', ');
  const rest = others.length > MOST_NAMED ? ' A search for rfc822msgid: lists them all.' : '';
  return [`${others.length + 1} messages have this Message-ID. ${taken} was taken, and not ${named}.${rest}`];
}
