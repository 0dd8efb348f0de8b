import { hash53 } from '../../shared/ids.ts';
import { TimeSlice } from '../../shared/time-slice.ts';
import { maskSecrets } from '../mail/mask/index.ts';
import type { Folder, RemoteContent, RemoteMessage } from '../mail/model.ts';
import { Flag } from '../store/flags.ts';
import type { AccountCache } from '../store/account-cache.ts';
import type { Batch } from '../store/batch.ts';
import { isMarker, type ExtractRow } from '../store/records.ts';
import type { ContentRow, HeaderRow } from '../store/views.ts';
import { cleanedContent, maskedContent } from './content.ts';
import { fileMessage, refile, UNKNOWN_VERSION } from './filing.ts';
import { updatePending } from './mode.ts';
import { hiddenFoldersOf } from './rules.ts';

// The one gate. Whatever comes from a webmail enters a batch through these functions, under the policy that
// holds when the batch is made, so what is withheld is never stored or indexed.

export interface Listing {
  folders?: Folder[];
  messages?: RemoteMessage[];
  removed?: string[];
}

export async function admitListing(cache: AccountCache, batch: Batch, listing: Listing): Promise<void> {
  const { notBefore } = batch.state.policy;
  const moved = new Set(listing.folders ? admitFolders(cache, batch, listing.folders) : []);
  const messages = lastOfEach(listing.messages ?? []);
  const stored = await cache.rowsOf(messages.map((message) => message.remoteId));

  messages.forEach((message, index) => {
    const row = stored[index];
    if (!row && notBefore !== null && message.receivedAt < notBefore) return;
    const key = row?.key ?? batch.newKey();
    batch.setReceivedAt(key, message.receivedAt);
    batch.setFolders(key, message.folderIds);
    batch.setKeywords(key, message.keywords);
    fileMessage(batch, key, message, row);
  });
  if (batch.state.policy.rules.length) {
    const keys = [...moved];
    const rows = await cache.rows(keys);
    keys.forEach((key, index) => {
      const row = batch.headers.get(key) ?? rows[index];
      if (row) refile(batch, row);
    });
  }
  admitRemovals(cache, batch, listing.removed ?? []);
}

/** Details complete what a listing stored. Folders and flags stay as listed, since a poll may know better. */
export async function admitDetails(
  cache: AccountCache,
  batch: Batch,
  details: { found: RemoteMessage[]; gone: string[] },
): Promise<void> {
  const messages = lastOfEach(details.found);
  const stored = await cache.rowsOf(messages.map((message) => message.remoteId));
  const slice = new TimeSlice();
  for (const [index, message] of messages.entries()) {
    const before = stored[index];
    if (!before || !batch.has(before.key, Flag.pending)) continue;
    const edited = !isMarker(before) && before.contentVersion !== message.contentVersion;
    const row = fileMessage(
      batch,
      before.key,
      { ...message, version: edited ? UNKNOWN_VERSION : before.version },
      before,
    );
    if (row && message.content) fileContent(batch, row, message.content);
    if (slice.isOver) await slice.giveWay();
  }
  admitRemovals(cache, batch, details.gone);
}

/** Replaces a clipped body. `seen` is the row as it was when the download began. */
export async function admitWholeContent(
  cache: AccountCache,
  batch: Batch,
  seen: HeaderRow,
  content: RemoteContent,
): Promise<void> {
  const current = await unchangedContent(cache, seen);
  if (!current) return;
  fileContent(batch, seen, { ...content, attachments: current.attachments });
  // The file names are masked already, so only the earlier row can tell that they were.
  const whole = batch.contents.get(seen.key);
  if (whole && current.omissions.includes('redacted') && !whole.omissions.includes('redacted'))
    whole.omissions.push('redacted');
}

/** Returns the text as an agent may see it, or null when the message may no longer be read. */
export async function admitExtract(
  cache: AccountCache,
  batch: Batch,
  seen: HeaderRow,
  extract: ExtractRow,
): Promise<ExtractRow | null> {
  if (!(await unchangedContent(cache, seen))) return null;
  const masked = batch.state.policy.masking ? maskSecrets(extract.text, seen.headers.subject ?? '') : null;
  const row = masked?.redacted
    ? { ...extract, text: masked.text, omissions: [...extract.omissions, 'redacted'] }
    : extract;
  batch.extracts.push(row);
  return row;
}

function fileContent(batch: Batch, { key, headers }: HeaderRow, content: RemoteContent): void {
  const { mode, masking } = batch.state.policy;
  if (mode !== 'full') return;
  const cleaned = cleanedContent(key, headers.subject, content);
  batch.putContent(masking ? maskedContent(cleaned, headers.subject) : cleaned);
  updatePending(batch, key);
}

async function unchangedContent(cache: AccountCache, seen: HeaderRow): Promise<ContentRow | undefined> {
  const [[row], [content]] = await Promise.all([cache.rows([seen.key]), cache.contents([seen.key])]);
  return row && !isMarker(row) && row.contentVersion === seen.contentVersion ? content : undefined;
}

/** Returns the keys in folders that have just come under a rule. */
function admitFolders(cache: AccountCache, batch: Batch, folders: Folder[]): number[] {
  const { state } = batch;
  const before = state.hiddenFolders;
  // An unchanged list is not written again.
  if (JSON.stringify(folders) === JSON.stringify(state.folders)) return [];
  state.folders = folders;
  state.hiddenFolders = hiddenFoldersOf(folders, state.policy.rules, before);
  return Object.keys(state.hiddenFolders)
    .filter((id) => !Object.hasOwn(before, id))
    .flatMap((folderId) => cache.columns.zones.select({ folderId }));
}

function admitRemovals(cache: AccountCache, batch: Batch, remoteIds: string[]): void {
  for (const remoteId of remoteIds) {
    const key = cache.columns.keyOf(hash53(remoteId));
    if (key !== undefined) batch.remove(key);
  }
}

function lastOfEach(messages: RemoteMessage[]): RemoteMessage[] {
  return [...new Map(messages.map((message) => [message.remoteId, message])).values()];
}
