import { z } from 'zod';
import { check, type Exchange } from '../exchange.ts';
import { snippetOf } from '../model/text.ts';
import type { Message } from '../model/types.ts';
import type { GmailAccount } from './account.ts';
import { labelDefinitions } from './labels.ts';
import { detailRecord, overview, threadRecord } from './records.ts';
import { malformed, sparse, unlessEmpty } from './wire.ts';

const MAX_ROWS = 500;
const MAX_THREADS = 100;
const COUNT_UP_TO = 201;
const SEARCH = 79;
const NEW_SEARCH = 123;
const VIEW_QUERIES: Record<number, string> = { 49: 'in:^i', 6: 'in:^r' };

const count = z.int().min(0);
const any = z.unknown().optional();
const listRequest = z
  .tuple([
    z
      .tuple([count.nullable(), count.min(1), any, z.string().nullish(), any, z.string().nullish()])
      .rest(z.unknown())
      .refine((view) => count.nullish().safeParse(view[9]).success, 'The page is not a number'),
  ])
  .rest(z.unknown());
const detailRequest = z
  .tuple([
    z
      .array(
        z
          .tuple([z.string().min(1), z.literal([0, 1]).nullish(), z.array(z.string()).nullish()])
          .rest(z.unknown()),
      )
      .min(1)
      .max(MAX_THREADS),
    count,
  ])
  .rest(z.unknown());

/** `/i/bv` */
export function listThreads(account: GmailAccount, request: unknown, exchange: Exchange): unknown[] {
  const [fields] = check(listRequest, request, malformed);
  const [view, wanted, , text] = fields;
  if (exchange.harsh && view !== SEARCH) throw malformed('Only the frame of a search is accepted');
  const size = Math.min(wanted, MAX_ROWS);
  const page =
    view === NEW_SEARCH || (fields[9] && exchange.fault('ignore-page')) ? 0 : Number(fields[9] ?? 0);
  const search = text || (VIEW_QUERIES[view ?? 0] ?? '');
  const start = page * size;
  const found = account.searches.find(
    search,
    Math.max(start + size + 1, COUNT_UP_TO),
    account.conversationView,
  );
  const matches = found.rows.slice(start, start + exchange.pageSize(size));
  const more = found.rows.length > start + matches.length;
  const rows = unlessEmpty(
    matches.map((match) => [threadRecord(account, match, 'list'), account.conversationOf(match).version]),
  );
  const newLayout = view === NEW_SEARCH || exchange.fault('search-layout');
  const withLabels = !newLayout && !exchange.fault('no-labels');
  const matchingIds = (match: Message): unknown[] => {
    const matching = account.conversationOf(match).messages.filter(found.query.test);
    return [matching.map(({ webId }) => webId)];
  };
  const isSearch = rows && !/^(in:\S+)?$/.test(search);
  return sparse({
    0: 0,
    1: withLabels ? labelDefinitions(account.mailbox) : undefined,
    2: newLayout ? undefined : rows,
    3: Number(more),
    4: account.version,
    5: 1,
    6: withLabels ? [account.counts.rows()] : undefined,
    11: more ? [1, Math.min(found.rows.length, COUNT_UP_TO)] : [2, found.rows.length],
    14: isSearch ? [matches.map(snippetOf), matches.map(matchingIds)] : undefined,
    18: [account.version],
    19: newLayout ? [sparse({ 0: 2, 1: rows })] : undefined,
  });
}

/** `/i/fd` */
export function fetchThreads(account: GmailAccount, request: unknown, exchange: Exchange): unknown[] {
  const [asked] = check(detailRequest, request, malformed);
  exchange.record.ids = asked.map(([id]) => id);
  const conversations = asked.map(([id]) => account.findConversation(id));
  const holding = (message?: { hex: string }): number =>
    conversations.findIndex((found) => found?.messages.some(({ hex }) => !message || hex === message.hex));
  const failure = exchange.fault('failed-id', ({ message }) => holding(message) >= 0);
  if (failure) conversations[holding(failure.message)] = undefined;
  const entries = asked.map(([id, whole, named], index) => {
    const conversation = conversations[index];
    if (!conversation) return [id];
    const messages = conversation.messages.filter(({ webId }) => whole || named?.includes(webId));
    return sparse({
      0: id,
      1: whole ? overview(account, conversation) : undefined,
      2: unlessEmpty(
        messages.map((message) => [message.webId, detailRecord(account, message, exchange.harsh)]),
      ),
      4: conversation.version,
    });
  });
  return [0, entries, null, null, [account.version]];
}
