import type { AccountCache } from '../extension/store/account-cache.ts';
import { contentView, headerView } from '../extension/store/open-views.ts';
import { searchEmails, searchEmailsMetadata } from '../extension/tools/search/index.ts';
import type { SyncTrust } from '../shared/account.ts';
import { searchInput } from '../shared/tools/inputs.ts';

type Args = string | Record<string, unknown>;

const argsOf = (args: Args) => searchInput.parse(typeof args === 'string' ? { query: args } : args);

/** The two search tools over some caches, with no sync behind them. A string is a query. */
export function searcher(
  caches: AccountCache[],
  unknownFields?: string[],
  abandoned = new AbortController().signal,
) {
  const trustOf = ({ address, state }: AccountCache): SyncTrust => ({
    account: address,
    mode: state.policy.mode,
    state: 'current',
    last_synced_at: null,
    complete_since: null,
    bodies_pending: 0,
    unknown_fields: unknownFields,
  });
  const contextWith = <View>(viewOf: (cache: AccountCache) => View) => ({
    mailboxes: caches.map((cache) => ({
      address: cache.address,
      tag: cache.tag,
      read: (work: any) => cache.read<any>(() => work({ view: viewOf(cache), trust: trustOf(cache) })),
      indexed: () => cache.reindexer.finish(),
      refresh: async () => {},
    })),
    signal: new AbortController().signal,
    abandoned,
  });
  const asSent = ({ value }: { value: object }) => JSON.parse(JSON.stringify(value));
  const search = async (args: Args = {}) =>
    asSent(await searchEmails(argsOf(args), contextWith(contentView)));
  const searchHeaders = async (args: Args = {}) =>
    asSent(await searchEmailsMetadata(argsOf(args), contextWith(headerView)));

  /** Every page's rows. `between` runs after each page. */
  async function pages(args: Record<string, unknown>, between?: () => Promise<void>): Promise<any[]> {
    const rows = [];
    let cursor: string | undefined;
    do {
      const page = await search({ ...args, cursor });
      rows.push(...page.results);
      cursor = page.next_cursor ?? undefined;
      await between?.();
    } while (cursor);
    return rows;
  }
  return { search, searchHeaders, pages };
}
