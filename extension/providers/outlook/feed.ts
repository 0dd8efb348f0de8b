import { ProviderError } from '../errors.ts';
import type { SourceContext } from '../provider.ts';
import type { OutlookClient } from './client.ts';
import { isRefusal } from './faults.ts';
import { ANY_PROPERTY } from './properties.ts';
import { only, readChanges } from './replies.ts';
import { syncFolderItems } from './requests.ts';

/** The most that the server allows. */
const FEED_PAGE = 512;

export interface ItemChange {
  /** `Create`, `Update`, `Delete` or `ReadFlagChange`. */
  type: string;
  id: string;
  version: string;
}

export interface FeedPage {
  state: string;
  changes: ItemChange[];
  /** The server leaves its flag out on every page but the last, and some servers on that one too. */
  isLast: boolean;
}

/** The next changes in a folder, from SyncFolderItems. With no state, it lists the whole folder. */
export async function readFeed(
  client: OutlookClient,
  folderId: string,
  state: string | null,
  context: SourceContext,
): Promise<FeedPage> {
  const { results } = await client.ask(
    {
      action: 'SyncFolderItems',
      properties: ANY_PROPERTY,
      body: (names) => syncFolderItems(names, folderId, state, FEED_PAGE),
      read: readChanges,
    },
    context,
  );
  const page = only(results);
  return {
    state: page.SyncState,
    isLast: page.IncludesLastItemInRange === true || page.SyncState === state,
    changes: (page.Changes.Changes ?? []).map((change) => {
      const { Id, ChangeKey } = 'Item' in change ? change.Item.ItemId : change.ItemId;
      return { type: change.ChangeType ?? '', id: Id, version: ChangeKey ?? '' };
    }),
  };
}

/** True for a failure of the feed alone, which FindItem can make up for. */
export const isFeedRefused = (error: unknown): boolean =>
  (error instanceof ProviderError && error.fault === 'protocol') ||
  isRefusal(error, 'plain_500', 'cut_off', 'crashed');

/** A refusal that asks for a pause is not one: that concerns the whole mailbox. */
export const isTimeout = (error: unknown): boolean =>
  (error instanceof ProviderError && error.fault === 'network') ||
  (isRefusal(error, 'passing') && error.retryAfterMs === undefined);
