import { expect } from 'vitest';
import { accountTag, hash53, messageId } from '../../shared/ids.ts';
import type { Mailbox } from '../webmail/index.ts';
import type { PROVIDERS, Rig } from './rig.ts';

type Provider = (typeof PROVIDERS)[number];

const agentsId = (mailbox: Mailbox, remoteId: string) =>
  messageId(accountTag(mailbox.address), hash53(remoteId));

/** The ids that agents would see for the mailbox's messages. */
export function idsIn(mailbox: Mailbox, provider: Provider) {
  return new Set(mailbox.expected(provider).messages.map(({ id }) => agentsId(mailbox, id)));
}

/** The search row of every message that an agent can see. It leaves the clock alone. */
export async function listAll(rig: Rig) {
  const rows: any[] = [];
  let cursor = null;
  do {
    const page: any = await rig.ask('search_emails_metadata', {
      query: 'in:anywhere',
      group: 'message',
      limit: 100,
      cursor,
    });
    expect(page.error).toBeUndefined();
    rows.push(...page.results);
    cursor = page.next_cursor;
  } while (cursor);
  return rows;
}

/** What the tools show of each message, in the terms of `Mailbox.expected`. */
async function shown(rig: Rig) {
  const { provider, policy } = rig.status;
  const [{ folders }] = (await rig.ask('list_folders')).accounts;
  const names = new Map<string, string[]>(
    folders.map(({ path, role }: any) => [
      path,
      provider === 'gmail' && role === 'archive' ? [] : [role ?? path],
    ]),
  );
  const bodyOf = async (message_id: string) => (await rig.ask('read_message', { message_id })).message.body;
  const messages = [];
  for (const { id, folders = [], keywords = [] } of await listAll(rig)) {
    messages.push({
      id,
      folders: folders.flatMap((path: string) => names.get(path) ?? path).sort(),
      unread: !keywords.includes('$seen'),
      starred: keywords.includes('$flagged'),
      body: policy.mode === 'full' ? await bodyOf(id) : undefined,
    });
  }
  return messages;
}

/** Every subject in the mailbox must have the word "topic", and every body the word "words". */
export async function expectCacheToEqual(rig: Rig, mailbox: Mailbox) {
  const { provider, policy } = rig.status;
  const { folders, messages } = mailbox.expected(provider);
  const nameOf = new Map(
    folders.map(({ id, name, role }) => [id, role === 'spam' ? 'junk' : (role ?? name)]),
  );
  const expected = messages.map(({ key, id, folderIds, unread, starred }) => ({
    id: agentsId(mailbox, id),
    folders: folderIds.map((folder) => nameOf.get(folder)).sort(),
    unread,
    starred,
    body: policy.mode === 'full' ? mailbox.get(key)!.text : undefined,
  }));

  // The searches come first, because a read would fetch a body that sync has missed.
  const totalOf = async (word: string) =>
    (await rig.call('search_emails', { query: `in:anywhere ${word}`, limit: 0 })).total;
  expect(await totalOf('topic')).toBe(expected.length);
  expect(await totalOf('words')).toBe(expected.filter(({ body }) => body).length);
  expect(rig.status).toMatchObject({ messages: expected.length, hiddenMessages: 0, bodiesPending: 0 });

  const byId = (a: { id: string }, b: { id: string }) => (a.id < b.id ? -1 : 1);
  expect((await rig.finish(shown(rig))).sort(byId)).toEqual(expected.sort(byId));
}
