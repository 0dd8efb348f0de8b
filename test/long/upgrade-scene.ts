import { looksBulk } from '../../extension/mail/bulk.ts';
import type { Chain } from '../demo/chain.ts';
import { addCorpus } from '../e2e/accounts.ts';
import type { Mailbox } from '../webmail/index.ts';
import type { Question } from './answers.ts';

const WORDS = 'amber birch cedar delta ember fjord grove heron islet jetty knoll larch marsh'.split(' ');
const FOLDERS = ['Inbox', 'Inbox', 'Sent', 'Work', 'Private', 'Trash', 'Spam'];

export const filesId = (address: string) => `<files.${address}>`;

/** A fifth of the real corpus, and `notes` made-up messages with the folders, flags and files that it lacks. */
export async function fill(mailbox: Mailbox, notes: number) {
  await addCorpus(mailbox, { oneIn: 5 });
  const id = (index: number) => `<${index}.${mailbox.address}>`;
  for (let index = 0; index < notes; index++) {
    // No thread begins in the hidden folder, since the release wrongly lent such a subject to the replies.
    const folder = index % 21 === 18 ? 'Work' : FOLDERS[index % FOLDERS.length]!;
    const words = Array.from(
      { length: 20 + (index % 90) },
      (_, at) => WORDS[(index + at * at) % WORDS.length],
    );
    const first = index - (index % 3);
    mailbox.addParsed({
      subject: `${index % 3 ? 'Re: ' : ''}Note ${first} on ${WORDS[first % WORDS.length]}`,
      from: folder === 'Sent' ? mailbox.address : `writer${index % 23}@host${index % 5}.example`,
      messageId: id(index),
      inReplyTo: index % 3 ? id(index - 1) : undefined,
      date: Date.UTC(2003, 0, 1, index),
      text: `${words.join(' ')} mark${index}`,
      labels: [folder, ...(index % 11 ? [] : ['Starred']), ...(index % 4 ? [] : ['Unread'])],
    });
  }
  mailbox.addParsed({
    subject: 'Café sums',
    messageId: filesId(mailbox.address),
    cc: 'Bo Lind <bo@example.net>',
    text: '阿里云 costs 42.10. Your verification code is 482913',
    attachments: [{ name: 'sums.csv', type: 'text/csv', content: 'pens,42' }],
  });
}

/** The Gmail threads that are fetched once more after the upgrade, since only their details name their list. */
export function bulkThreadsOf(mailbox: Mailbox) {
  const bulk = mailbox.messages.filter(
    ({ from, headers }) =>
      headers?.['list-unsubscribe'] || looksBulk({ from: { name: '', email: from?.address ?? '' } }),
  );
  return new Set(bulk.map(({ thread }) => thread.webId));
}

const QUERIES = [
  '',
  'mark7',
  'the',
  'linux kernel',
  'heron marsh',
  '"open source"',
  '"free soft*"',
  'spam*',
  'mark1*',
  'razor OR pyzor',
  'perl -python',
  '(apple OR sun) java',
  'cafe',
  '阿里 42.10',
  '482913',
  'subject:satalk',
  'from:garym@canada.com',
  'from:@yahoo.com',
  'from:tom',
  'from:me',
  'to:fork',
  'cc:bo@example.net',
  'in:Newsletters',
  'in:trash note',
  'in:anywhere note',
  'is:unread linux',
  'is:starred',
  'is:last_from_me',
  'has:attachment',
  'filename:csv',
  'after:2002-09-01 before:2002-09-15',
  'larger:30K',
];

/** Searches of every kind, their second pages, counts, and reads of what they find. */
export async function questionsFor(chain: Chain, addresses: string[]) {
  const questions: Question[] = [['list_folders', {}]];
  for (const tool of ['search_emails', 'search_emails_metadata']) {
    for (const query of QUERIES) questions.push([tool, { query }]);
    for (const count_by of ['sender', 'domain', 'folder', 'month'])
      questions.push([tool, { query: 'in:anywhere re', count_by, limit: 0 }]);
    for (const sort of ['relevance', 'newest', 'oldest']) {
      for (const group of ['thread', 'message']) {
        const args = { query: 'spam OR note', sort, group };
        const cursor = (await chain.call(tool, args)).next_cursor;
        questions.push([tool, args], [tool, { ...args, cursor }]);
      }
    }
  }
  for (const account of addresses) {
    const { results } = await chain.call('search_emails_metadata', {
      account,
      query: 're',
      sort: 'oldest',
      limit: 100,
    });
    const longest = results.toSorted((a: any, b: any) => b.message_count - a.message_count).slice(0, 5);
    const message_ids = [filesId(account), ...longest.map(({ id }: any) => id)];
    questions.push(['read_thread', { message_ids }], ['get_thread_metadata', { message_ids }]);
    for (const message_id of message_ids) {
      questions.push(
        ['read_message', { message_id, include_quoted: true }],
        ['get_email_metadata', { message_id }],
      );
    }
    const { message } = await chain.call('read_message', { message_id: filesId(account) });
    if (message)
      questions.push(['read_attachment', { attachment_ids: [message.attachments[0].attachment_id] }]);
  }
  return questions;
}
