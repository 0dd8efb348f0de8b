import { expect, it } from 'vitest';
import { emptyCache, fillCache, remoteMessage } from '../../../test/cache.ts';
import { searcher } from '../../../test/search-rig.ts';

const replyTo = (id: string, given: Parameters<typeof remoteMessage>[1] = {}) =>
  remoteMessage(`re-${id}`, {
    remoteThreadId: id,
    from: { name: '', email: 'me@example.com' },
    inReplyTo: `<${id}@example.org>`,
    folderIds: ['sent'],
    receivedAt: Date.UTC(2026, 0, 2),
    ...given,
  });
const subjects = (rows: any[]) => rows.map(({ subject }) => subject).sort();

it("is true of mail that the webmail marks, or that the person's own mail answers", async () => {
  const cache = await emptyCache();
  const replies = [
    replyTo('plain'),
    replyTo('renamed', { remoteThreadId: 'other' }),
    replyTo('alias', { from: { name: '', email: 'me@work.example' } }),
    replyTo('filed', { folderIds: ['inbox'] }),
    replyTo('referenced', { inReplyTo: null, references: ['<x@y>', '<referenced@example.org>'] }),
    replyTo('drafted', { folderIds: ['drafts'], keywords: ['$draft'] }),
    replyTo('forwarded', { subject: 'Fwd: forwarded' }),
    replyTo('forged', { folderIds: ['junk'] }),
    replyTo('stranger', { from: { name: '', email: 'bo@example.org' }, folderIds: ['inbox'] }),
  ];
  const others = [
    remoteMessage('marked', { keywords: ['$answered'] }),
    remoteMessage('sibling', { remoteThreadId: 'plain' }),
  ];
  const asked = replies.map(({ remoteId }) => remoteMessage(remoteId.slice(3)));
  await fillCache(cache, { messages: [...asked, ...replies, ...others] });
  const { search, searchHeaders } = searcher([cache]);
  const answered = ['alias', 'filed', 'marked', 'plain', 'referenced', 'renamed'];
  for (const tool of [search, searchHeaders]) {
    expect(subjects((await tool({ query: 'is:answered', group: 'message' })).results)).toEqual(answered);
    const { results } = await tool({ group: 'message', view: 'compact' });
    expect(subjects(results.filter(({ flags }: any) => flags.includes('answered')))).toEqual(answered);
  }
  await fillCache(cache, { removed: ['re-plain'] });
  expect((await search('is:answered')).total).toBe(answered.length - 1);
});

it("goes by a thread's order where headers are not complete, and says so", async () => {
  const cache = await emptyCache('me@example.com', { mode: 'metadata' });
  const listed = { headersComplete: false, rfcMessageId: null, inReplyTo: null };
  await fillCache(cache, {
    messages: [remoteMessage('a', listed), replyTo('a', listed), remoteMessage('b', listed)],
  });
  const { results, warnings } = await searcher([cache]).searchHeaders('is:answered');
  expect([subjects(results), warnings]).toEqual([['a'], [expect.stringContaining('wrote next')]]);
});
