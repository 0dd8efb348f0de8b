/** Raw source and attachments. Whether Gmail marks a message as read for these is unknown, so it is watched. */
import PostalMime from 'postal-mime';
import type { MessageRef, RemoteContent } from '../../mail/model.ts';
import { ProviderError } from '../errors.ts';
import type { CachedMessage } from '../provider.ts';
import { UNREAD } from './labels.ts';
import { handleOf, isEncrypted } from './messages.ts';
import { readCheckpoint } from './sync/checkpoint.ts';
import { attachmentRequest, sourceRequest } from './transport/requests.ts';
import type { Visit } from './transport/visit.ts';

/** A header line; or, for mail that Gmail keeps without any, an empty line that no markup follows. */
const START_OF_MAIL = /^\s*(From |[!-9;=?-~]+[ \t]*:)|^\r?\n(?!\s*<)/;

/** The message as Gmail has it now. */
async function lookAt(visit: Visit, message: MessageRef): Promise<{ unread: boolean } | null> {
  const threads = await visit.threads([handleOf(message).rowId]);
  const found = threads.flatMap(({ messages }) => messages).find(({ id }) => id === message.remoteId);
  return found ? { unread: found.labels?.includes(UNREAD) ?? false } : null;
}

export async function fetchSource(visit: Visit, message: MessageRef): Promise<Uint8Array> {
  const source = await visit.download('message source', (session) =>
    sourceRequest(session, handleOf(message).hexId),
  );
  if (!START_OF_MAIL.test(new TextDecoder().decode(source.subarray(0, 1000)))) {
    throw new ProviderError('protocol', 'message source reply: expected a header line, found something else');
  }
  return source;
}

async function parseSource(source: Uint8Array): Promise<RemoteContent> {
  const mail = await PostalMime.parse(source).catch(() => {
    throw new ProviderError('protocol', 'message source reply: not readable as MIME');
  });
  return {
    html: mail.html ?? null,
    text: mail.text ?? null,
    truncated: false,
    encrypted: isEncrypted(mail.attachments.map(({ mimeType }) => mimeType)),
    attachments: [],
  };
}

export class Downloads {
  /** A download has been seen to mark its message as read. */
  markRead = false;
  private attachmentsLeaveUnread = false;

  async wholeContent(visit: Visit, message: CachedMessage): Promise<RemoteContent> {
    const { bytes } = await this.watched(visit, message, () => fetchSource(visit, message));
    return parseSource(bytes);
  }

  async attachment(visit: Visit, message: CachedMessage, partId: string): Promise<Uint8Array> {
    const download = (): Promise<Uint8Array> =>
      visit.download('attachment', (session) =>
        attachmentRequest(session, message.remoteId, handleOf(message).hexId, partId),
      );
    // Files are read ten at a time, and watching each would triple the requests.
    if (this.attachmentsLeaveUnread && !this.markRead) return download();
    const { bytes, stayedUnread } = await this.watched(visit, message, download);
    this.attachmentsLeaveUnread ||= stayedUnread;
    return bytes;
  }

  private async watched(
    visit: Visit,
    message: CachedMessage,
    download: () => Promise<Uint8Array>,
  ): Promise<{ bytes: Uint8Array; stayedUnread: boolean }> {
    this.markRead ||= readCheckpoint(visit.context.checkpoint ?? null).downloadsMarkRead;
    // The cached flag may be old: without a look first, the person's own reading would be blamed on the download.
    const mayBeUnread = this.markRead || !message.keywords.includes('$seen');
    const unread = mayBeUnread && (await lookAt(visit, message))?.unread !== false;
    if (unread && this.markRead) {
      throw new ProviderError(
        'protocol',
        'Gmail marks mail as read when it is downloaded, so unread mail is left alone. Open the message in Gmail first.',
      );
    }
    const bytes = await download();
    const after = unread ? await lookAt(visit, message) : null;
    if (after?.unread === false) {
      this.markRead = true;
      throw new ProviderError(
        'protocol',
        'Gmail marked this message as read when it was downloaded. No other unread mail will be downloaded.',
      );
    }
    return { bytes, stayedUnread: after !== null };
  }
}
