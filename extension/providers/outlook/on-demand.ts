/** What is asked of Outlook outside the sync's steps. */
import PostalMime from 'postal-mime';
import type { MessageRef, OutgoingDraft, RemoteContent } from '../../mail/model.ts';
import { fromBase64 } from '../base64.ts';
import { ProviderError } from '../errors.ts';
import type { Details, SourceContext } from '../provider.ts';
import { ReplyShapeError } from '../reply-shape.ts';
import type { Client } from './client.ts';
import { isRefusal } from './faults.ts';
import { loadTree } from './folders.ts';
import { bodyShape, fetchItems, siteOf } from './items.ts';
import { LINK_LOCATOR, toContent } from './message.ts';
import { ANY_PROPERTY, CONTENT_PROPERTIES, type Property } from './properties.ts';
import { only, readAttachment, readItemId, readItems, readMime, type Reader } from './replies.ts';
import { getAttachment, getItem, replyDraft, type Body } from './requests.ts';

const LARGEST_BODY = 32 * 1024 * 1024;

export async function details(
  client: Client,
  refs: MessageRef[],
  withContent: boolean,
  context: SourceContext,
): Promise<Details> {
  const ids = refs.map((ref) => ref.remoteId);
  const fetched = await fetchItems(client, ids, withContent, context);
  const folderIds = new Set(context.cache.folders().map((folder) => folder.id));
  const result: Details = { found: [], gone: [] };
  const strays = new Map<string, string | undefined>();
  for (const [id, message] of fetched) {
    if (message === 'unreadable') continue;
    if (message === 'gone') result.gone.push(id);
    else if (message.folderIds.every((folderId) => folderIds.has(folderId))) result.found.push(message);
    else strays.set(id, message.folderIds[0]);
  }
  if (strays.size > 0) {
    // Mail in a new folder waits for the poll that brings the folder, whose name a hiding rule may match.
    const { folders } = await loadTree(client, context, null);
    for (const [id, folderId] of strays)
      if (!folders.some((folder) => folder.id === folderId)) result.gone.push(id);
  }
  return result;
}

export async function wholeContent(
  client: Client,
  id: string,
  context: SourceContext,
): Promise<RemoteContent> {
  const { Items } = await getOne(client, id, CONTENT_PROPERTIES, readItems, context, bodyShape(LARGEST_BODY));
  const content = toContent(Items[0]);
  if (!content.truncated) return content;
  const raw = await getOne(client, id, ANY_PROPERTY, readMime, context, { IncludeMimeContent: true });
  const mail = await PostalMime.parse(decode('GetItem', raw.Items[0].MimeContent.Value)).catch(() => {
    throw new ProviderError('protocol', 'The source of this message cannot be read.');
  });
  return { ...content, html: mail.html ?? null, text: mail.text ?? null, truncated: false };
}

export async function attachment(
  client: Client,
  locator: string,
  context: SourceContext,
): Promise<Uint8Array> {
  if (locator === LINK_LOCATOR) {
    throw new ProviderError(
      'not_found',
      'This attachment is a link to a file in the cloud. Open it in Outlook.',
    );
  }
  const action = 'GetAttachment';
  const { json } = await client.accounts.send(
    client.address,
    { action, body: getAttachment(locator) },
    context,
  );
  const [file] = only(readAttachment(action, json)).Attachments;
  const content = file.Content ?? file.Item?.MimeContent.Value;
  if (content === undefined)
    throw new ProviderError('protocol', 'GetAttachment reply: the attachment has no content.');
  return decode(action, content);
}

export async function saveDraft(
  client: Client,
  originalId: string,
  draft: OutgoingDraft,
  context: SourceContext,
): Promise<{ webUrl: string }> {
  // The server refuses a reply to any version of the original but the newest.
  const [original] = (await getOne(client, originalId, ANY_PROPERTY, readItemId, context)).Items;
  const action = 'CreateItem';
  try {
    const call = { action, body: replyDraft(original.ItemId, draft) } as const;
    const { json, session } = await client.accounts.send(client.address, call, context);
    return { webUrl: webUrl(only(readItemId(action, json)).Items[0].ItemId.Id, siteOf(session)) };
  } catch (error) {
    if (!mayHaveBeenSaved(error)) throw error;
    throw new ProviderError('uncertain', 'Outlook gave no clear answer. Look in Drafts before saving again.');
  }
}

export function webUrl(id: string, site: string): string {
  const host = site === 'personal' ? 'outlook.live.com' : 'outlook.office365.com';
  return `https://${host}/owa/?ItemID=${encodeURIComponent(id)}&exvsurl=1&viewmodel=ReadMessageItem`;
}

const mayHaveBeenSaved = (error: unknown): boolean =>
  error instanceof ReplyShapeError ||
  isRefusal(error, 'passing', 'cut_off', 'plain_500') ||
  (error instanceof ProviderError && (error.fault === 'network' || error.fault === 'too_large'));

async function getOne<T>(
  client: Client,
  id: string,
  properties: Property[],
  read: Reader<T>,
  context: SourceContext,
  shapeOptions?: Body,
): Promise<T> {
  const body = (names: string[]): Body => getItem(names, [id], shapeOptions);
  return only((await client.ask({ action: 'GetItem', properties, body, read }, context)).results);
}

function decode(action: string, base64: string): Uint8Array {
  try {
    return fromBase64(base64);
  } catch {
    throw new ProviderError('protocol', `${action} reply: the content is not base64.`);
  }
}
