/** What is asked of Outlook outside the sync's steps. */
import PostalMime, { type Email } from 'postal-mime';
import { fromBase64 } from '../../../shared/base64.ts';
import type { MessageRef, OutgoingDraft, RemoteContent } from '../../mail/model.ts';
import { ProviderError } from '../errors.ts';
import type { Details, SourceContext } from '../provider.ts';
import { ReplyShapeError } from '../reply-shape.ts';
import type { OutlookClient } from './client.ts';
import { isRefusal } from './faults.ts';
import { fileAmong } from './folder-ids.ts';
import { loadTree } from './folders.ts';
import { bodyShape, fetchItems, siteOf } from './items.ts';
import { LINK_LOCATOR, toContent } from './message.ts';
import {
  ANY_PROPERTY,
  ATTACHMENT_PROPERTIES,
  CONTENT_PROPERTIES,
  type OutlookProperty,
} from './properties.ts';
import { only, readAttachment, readItemId, readItems, readMime, type Reader } from './replies.ts';
import { getAttachment, getItem, replyDraft, type Body } from './requests.ts';

const LARGEST_BODY = 32 * 1024 * 1024;

export async function details(
  client: OutlookClient,
  refs: MessageRef[],
  withContent: boolean,
  context: SourceContext,
): Promise<Details> {
  const ids = refs.map((ref) => ref.remoteId);
  const fetched = await fetchItems(client, ids, withContent ? 'content' : 'list', context);
  const messages = [...fetched.values()].filter((result) => typeof result !== 'string');
  // Mail in a new folder waits for the poll that brings the folder, whose name a hiding rule may match.
  const strays = fileAmong(context.cache.folders(), messages);
  const outside = strays.length > 0 ? fileAmong((await loadTree(client, context, null)).folders, strays) : [];
  return {
    found: messages.filter((message) => !strays.includes(message)),
    gone: [...fetched]
      .filter(([, result]) => result === 'gone' || (result !== 'unreadable' && outside.includes(result)))
      .map(([id]) => id),
  };
}

export async function wholeContent(
  client: OutlookClient,
  id: string,
  context: SourceContext,
): Promise<RemoteContent> {
  const { Items } = await getOne(client, id, CONTENT_PROPERTIES, readItems, context, bodyShape(LARGEST_BODY));
  const content = toContent(Items[0]);
  if (!content.truncated) return content;
  const mail = await parsedSource(client, id, context);
  return { ...content, html: mail.html ?? null, text: mail.text ?? null, truncated: false };
}

export async function attachment(
  client: OutlookClient,
  id: string,
  locator: string,
  context: SourceContext,
): Promise<Uint8Array> {
  if (locator === LINK_LOCATOR) {
    throw new ProviderError(
      'not_found',
      'This attachment is a link to a file in the cloud. Open it in Outlook.',
    );
  }
  try {
    return await download(client, locator, context);
  } catch (error) {
    // Not every server offers GetAttachment.
    if (!isRefusal(error, 'bad_request', 'plain_500', 'crashed')) throw error;
    const bytes = await cutFromSource(client, id, locator, context);
    if (!bytes) throw error;
    return bytes;
  }
}

async function download(client: OutlookClient, locator: string, context: SourceContext): Promise<Uint8Array> {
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

/** The part of the message's source that has the attachment's name. Null unless just one file has that name. */
async function cutFromSource(
  client: OutlookClient,
  id: string,
  locator: string,
  context: SourceContext,
): Promise<Uint8Array | null> {
  const { Items } = await getOne(client, id, ATTACHMENT_PROPERTIES, readItems, context);
  const listed = Items[0].Attachments ?? [];
  const name = listed.find((file) => file.AttachmentId.Id === locator)?.Name;
  if (!name || listed.filter((file) => file.Name === name).length > 1) return null;
  const { attachments } = await parsedSource(client, id, context);
  const [part, ...namesakes] = attachments.filter(({ filename }) => filename === name);
  return part && namesakes.length === 0 && typeof part.content !== 'string'
    ? new Uint8Array(part.content)
    : null;
}

async function parsedSource(client: OutlookClient, id: string, context: SourceContext): Promise<Email> {
  const raw = await getOne(client, id, ANY_PROPERTY, readMime, context, { IncludeMimeContent: true });
  return PostalMime.parse(decode('GetItem', raw.Items[0].MimeContent.Value)).catch(() => {
    throw new ProviderError('protocol', 'The source of this message cannot be read.');
  });
}

export async function saveDraft(
  client: OutlookClient,
  originalId: string,
  draft: OutgoingDraft,
  context: SourceContext,
): Promise<{ webUrl: string }> {
  // A server that does not heed `ShouldIgnoreChangeKey` wants the original's newest key.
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
  isRefusal(error, 'passing', 'crashed', 'cut_off', 'plain_500') ||
  (error instanceof ProviderError && (error.fault === 'network' || error.fault === 'too_large'));

async function getOne<T>(
  client: OutlookClient,
  id: string,
  properties: OutlookProperty[],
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
