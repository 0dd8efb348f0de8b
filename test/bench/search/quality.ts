// On the real corpus, through the store in Node: our counts beside notmuch's, and our ranking beside date order.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AccountCache } from '../../../extension/store/account-cache.ts';
import { headerView } from '../../../extension/store/open-views.ts';
import { idsOf } from '../../../extension/tools/format.ts';
import { emptyCache, fillCache, remoteMessage } from '../../cache.ts';
import { searcher } from '../../search-rig.ts';
import type { Address, Mail } from '../../webmail/model/types.ts';
import { loadCorpus, shuffled } from './mail.ts';
import { Notmuch, notmuchVersion } from './notmuch.ts';
import { queryRounds, unstemmed, type BenchQuery } from './queries.ts';
import { table } from './format.ts';

const RANKED_MESSAGES = 200;

function remoteOf(mail: Mail) {
  const person = ({ name, address }: Address) => ({ name, email: address });
  const attachments = mail.attachments.map(({ name, type, content, inline = false }) => ({
    locator: name,
    filename: name,
    contentType: type,
    size: content.length,
    inline,
  }));
  return remoteMessage(mail.messageId!, {
    subject: mail.subject,
    from: mail.from ? person(mail.from) : null,
    to: mail.to.map(person),
    cc: mail.cc.map(person),
    replyTo: mail.replyTo.map(person),
    receivedAt: mail.date,
    content: {
      html: mail.html ?? null,
      text: mail.text ?? null,
      truncated: false,
      encrypted: false,
      attachments,
    },
  });
}

async function compareCounts(cache: AccountCache, notmuch: Notmuch, queries: BenchQuery[]) {
  const rows = [];
  for (const query of queries) {
    const { total } = await searcher([cache]).search({ query: query.mailsill, limit: 0 });
    rows.push({
      query: query.mailsill,
      total,
      plain: await notmuch.count(unstemmed(query)),
      stemmed: await notmuch.count(query.notmuch),
    });
  }
  const within = (share: number) =>
    rows.filter(({ total, plain }) => Math.abs(total - plain) <= plain * share).length;
  console.log(
    table([
      ['Query', 'Mailsill', 'notmuch, unstemmed', 'notmuch'],
      ...rows.map(({ query, ...counts }) => [`\`${query}\``, ...Object.values(counts)]),
    ]),
  );
  console.log(
    `\nOf ${rows.length} counts, ${within(0)} equal notmuch's unstemmed ones, and ${within(0.05)} are within 5%.\n`,
  );
}

/** Three of a message's own words, at random. Quoted words are other people's. */
async function compareRanking(cache: AccountCache, name: string, usable: (word: string) => boolean) {
  const found = { relevance: 0, newest: 0 };
  let asked = 0;
  for (const key of shuffled([...Array(cache.columns.count).keys()], String)) {
    const [content] = await cache.contents([key]);
    const own = content!.parts
      .filter(({ kind }) => kind === 'new')
      .map(({ text }) => text.replace(/^>.*/gm, ''));
    const words = [
      ...new Set(
        own
          .join('')
          .toLowerCase()
          .match(/(?<=^|\s)[a-z]{3,}(?=[\s.,]|$)/g),
      ),
    ].filter(usable);
    if (words.length < 3) continue;
    const query = shuffled(words, (word) => `${key} ${word}`)
      .slice(0, 3)
      .join(' ');
    const { search } = searcher([cache]);
    const { id } = idsOf(headerView(cache), key);
    for (const sort of ['relevance', 'newest'] as const) {
      const { results } = await search({ query, sort, group: 'message', limit: 5 });
      if (results.some((result: any) => result.id === id)) found[sort]++;
    }
    if (++asked === RANKED_MESSAGES) break;
  }
  return [name, `${found.relevance} of ${asked}`, `${found.newest} of ${asked}`];
}

const version = notmuchVersion();
const corpus = await loadCorpus();
const { mails, spread } = corpus;
const cache = await emptyCache();
for (let at = 0; at < mails.length; at += 200)
  await fillCache(cache, { messages: mails.slice(at, at + 200).map(remoteOf) });
console.log(`${mails.length} messages; ${version}\n`);

const dir = mkdtempSync(join(tmpdir(), 'mailsill-bench-'));
try {
  const notmuch = new Notmuch(dir);
  for (const { raw } of mails) notmuch.add(raw!);
  await notmuch.output('new', '--quiet');
  const [from, to] = [mails[100]!.date, mails.at(-100)!.date];
  await compareCounts(cache, notmuch, queryRounds(corpus, 5, from, to - from).flat());
} finally {
  rmSync(dir, { recursive: true });
}
console.log(
  table([
    ['In the top five, given three of its own words', 'By relevance', 'By date'],
    await compareRanking(cache, 'Any words', () => true),
    await compareRanking(
      cache,
      'Words that 2% of the mail or more holds',
      (word) => spread.get(word)! >= mails.length / 50,
    ),
  ]),
);
