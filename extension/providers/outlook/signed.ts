/** Exchange keeps signed and encrypted mail as one attachment, and only the source shows what is in it. */
import type { Attachment, Email } from 'postal-mime';
import type { AttachmentInfo, RemoteContent, RemoteMessage } from '../../mail/model.ts';
import { hasFault } from '../errors.ts';
import type { SourceContext } from '../provider.ts';
import type { OutlookClient } from './client.ts';
import { isRefusal, Refusal } from './faults.ts';
import { partLocator, SOURCE_LOCATOR } from './locators.ts';
import { isEncryptedFile, isWrapper, wrapperAsMail } from './message.ts';
import { bytesOf, fetchSources, parseSource } from './source.ts';

const MIB = 1024 * 1024;
const BATCH = { messages: 20, bytes: 4 * MIB };
/** A larger one is downloaded only when it is read. */
const LARGEST_UNWRAPPED = 20 * MIB;
/** The object identifier with which CMS `signed-data` begins. */
const SIGNED_DATA = '\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02';

const isOpaque = ({ mimeType, filename }: Attachment): boolean =>
  mimeType.endsWith('pkcs7-mime') || filename?.toLowerCase() === 'smime.p7m';

const isOnlySigned = (part: Attachment): boolean =>
  isOpaque(part) && String.fromCharCode(...bytesOf(part).subarray(0, 24)).includes(SIGNED_DATA);

function toAttachment(part: Attachment, index: number): AttachmentInfo {
  const size = bytesOf(part).length;
  if (isOnlySigned(part)) return wrapperAsMail(SOURCE_LOCATOR, size);
  return {
    locator: partLocator(index),
    filename: part.filename ?? '',
    contentType: part.mimeType,
    size,
    inline: Boolean(part.contentId) && part.disposition !== 'attachment',
  };
}

export function unwrapped(content: RemoteContent, { html, text, attachments: parts }: Email): RemoteContent {
  const attachments = parts.map(toAttachment);
  return {
    ...content,
    // The text of opaque-signed mail is not read, and must not pass for an empty body.
    ...(content.truncated && { html: html ?? null, text: text ?? null, truncated: parts.some(isOnlySigned) }),
    encrypted:
      attachments.some(isEncryptedFile) || parts.some((part) => isOpaque(part) && !isOnlySigned(part)),
    attachments,
  };
}

/** Lists the files of each message in place of its wrapper. One whose source cannot be had keeps the wrapper. */
export async function unwrapAll(
  client: OutlookClient,
  messages: RemoteMessage[],
  context: SourceContext,
): Promise<void> {
  const unwrap = async (batch: RemoteMessage[]): Promise<void> => {
    try {
      const ids = batch.map(({ remoteId }) => remoteId);
      const sources = await fetchSources(client, ids, context);
      for (const [index, message] of batch.entries()) {
        const source = sources[index];
        if (message.content && source && !(source instanceof Refusal))
          message.content = unwrapped(message.content, await parseSource(source));
      }
    } catch (error) {
      const isOfAnItem =
        hasFault(error, 'protocol', 'too_large') || isRefusal(error, 'cut_off', 'crashed', 'plain_500');
      if (!isOfAnItem) throw error;
      if (batch.length > 1 && !isRefusal(error, 'bad_request')) for (const one of batch) await unwrap([one]);
    }
  };
  const wrapped = messages.filter(
    (message) => message.content?.attachments.some(isWrapper) && sizeOf(message) <= LARGEST_UNWRAPPED,
  );
  await client.map(batchesOf(wrapped), unwrap);
}

const sizeOf = ({ content }: RemoteMessage): number =>
  (content?.attachments ?? []).reduce((sum, { size }) => sum + (size ?? BATCH.bytes), 0);

function batchesOf(messages: RemoteMessage[]): RemoteMessage[][] {
  const batches: RemoteMessage[][] = [];
  let bytes = 0;
  for (const message of messages) {
    const last = batches.at(-1);
    bytes += sizeOf(message);
    if (last && last.length < BATCH.messages && bytes <= BATCH.bytes) last.push(message);
    else {
      batches.push([message]);
      bytes = sizeOf(message);
    }
  }
  return batches;
}
