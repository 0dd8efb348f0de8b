import { chance, DAY, NEWEST, shuffled, SPAN, wordsOf, type Corpus } from './mail.ts';

/** One question, in each program's syntax. */
export interface BenchQuery {
  kind: string;
  mailsill: string;
  notmuch: string;
  fts5: { match?: string; sender?: string; after?: number; before?: number };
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
): BenchQuery[][] {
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
    const same = (kind: string, query: string, match: string) => ({
      kind,
      mailsill: query,
      notmuch: query,
      fts5: { match },
    });
    const single = (kind: string, word: string) => same(kind, word, `"${word}"`);
    const [one, other, kept, dropped, word] = [middling(), middling(), middling(), common(), middling()];
    const [both, quoted, start, address] = [[middling(), middling()], `"${phrase()}"`, prefix(), sender()];
    const time = from + chance(`start ${round}`) * span * 0.8;
    const [first, last, next] = [day(time), day(time + span / 5), day(time + span / 5 + DAY)];
    const dates = {
      mailsill: `after:${first} before:${next}`,
      notmuch: `date:${first}..${last}`,
      fts5: { after: Date.parse(`${first}T00:00`), before: Date.parse(`${next}T00:00`) },
    };
    return [
      single('rare word', rare()),
      single('common word', common()),
      same('AND', both.join(' '), `"${both.join('" AND "')}"`),
      same('OR', `${one} OR ${other}`, `"${one}" OR "${other}"`),
      {
        kind: 'NOT',
        mailsill: `${kept} -${dropped}`,
        notmuch: `${kept} AND NOT ${dropped}`,
        fts5: { match: `"${kept}" NOT "${dropped}"` },
      },
      same('phrase', quoted, quoted),
      same('prefix', `${start}*`, `"${start}"*`),
      { kind: 'sender', mailsill: `from:${address}`, notmuch: `from:${address}`, fts5: { sender: address } },
      { kind: 'date range', ...dates },
      {
        kind: 'word and dates',
        mailsill: `${word} ${dates.mailsill}`,
        notmuch: `${word} AND ${dates.notmuch}`,
        fts5: { match: `"${word}"`, ...dates.fts5 },
      },
    ];
  });
}

/** notmuch stems a word unless it is in quotes. */
export const unstemmed = ({ kind, notmuch }: BenchQuery) =>
  ['phrase', 'prefix', 'sender'].includes(kind) ? notmuch : notmuch.replace(/(?<=^| )[a-z]+(?= |$)/g, '"$&"');
