import { chance, DAY, NEWEST, shuffled, SPAN, wordsOf, type Corpus } from './mail.ts';

/** One question, in each program's syntax. */
export interface QueryPair {
  kind: string;
  ours: string;
  theirs: string;
}

/** Words that notmuch reads as operators. */
const RESERVED = ['and', 'or', 'not', 'xor', 'near', 'adj'];

const day = (time: number) => new Date(time).toLocaleDateString('sv');

function mostFrequent(items: string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!);
}

/**
 * Rounds of ten queries, one of each kind, drawn from the corpus by frequency alone. No query comes twice in the
 * first 60 rounds. `from` and `span` say where the mailbox's dates lie.
 */
export function queryRounds(
  { mails, spread }: Corpus,
  rounds: number,
  from = NEWEST - SPAN,
  span = SPAN,
): QueryPair[][] {
  const drawer = (items: string[]) => {
    const pool = shuffled(items, String);
    let drawn = 0;
    return () => pool[drawn++ % pool.length]!;
  };
  const words = [...spread.keys()].filter((word) => word.length > 2 && !RESERVED.includes(word));
  words.sort((a, b) => spread.get(b)! - spread.get(a)!);
  const common = drawer(words.slice(0, 120));
  const middling = drawer(words.slice(120, 1500));
  const rare = drawer(words.filter((word) => spread.get(word)! >= 3 && spread.get(word)! <= 10));
  const prefix = drawer([
    ...new Set(words.slice(0, 1500).flatMap((word) => (word.length > 5 ? word.slice(0, 4) : []))),
  ]);
  const pairs = mails.flatMap(({ text = '' }) => text.match(/(?<= )[a-z]{2,} [a-z]{2,}(?= )/g) ?? []);
  const phrase = drawer(mostFrequent(pairs).slice(0, 300));
  const senders = mails.flatMap(({ from }) =>
    from && wordsOf(from.address).length > 1 ? from.address.toLowerCase() : [],
  );
  const sender = drawer(mostFrequent(senders).slice(0, 100));

  return Array.from({ length: rounds }, (_, round) => {
    const same = (kind: string, query: string) => ({ kind, ours: query, theirs: query });
    const [either, kept, dropped, word] = [
      `${middling()} OR ${middling()}`,
      middling(),
      common(),
      middling(),
    ];
    const start = from + chance(`start ${round}`) * span * 0.8;
    const [first, last, next] = [day(start), day(start + span / 5), day(start + span / 5 + DAY)];
    const [ours, theirs] = [`after:${first} before:${next}`, `date:${first}..${last}`];
    return [
      same('rare word', rare()),
      same('common word', common()),
      same('AND', `${middling()} ${middling()}`),
      same('OR', either),
      { kind: 'NOT', ours: `${kept} -${dropped}`, theirs: `${kept} AND NOT ${dropped}` },
      same('phrase', `"${phrase()}"`),
      same('prefix', `${prefix()}*`),
      same('sender', `from:${sender()}`),
      { kind: 'date range', ours, theirs },
      { kind: 'word and dates', ours: `${word} ${ours}`, theirs: `${word} AND ${theirs}` },
    ];
  });
}
