import { abortable } from '../../shared/abortable.ts';
import { errorBody } from '../../shared/errors.ts';
import type { View } from '../../shared/tools/index.ts';
import type { BodyFields } from '../../shared/tools/results.ts';
import { compactBody, renderBody } from '../mail/clean/index.ts';
import type { ContentRow, ContentView, HeaderRow } from '../store/views.ts';
import { toolErrorFrom } from '../sync/trouble.ts';
import { attachmentList } from './format.ts';
import { inviteOf } from './invite.ts';
import type { ContentMailbox } from './mailbox.ts';
import { fetchQuoted, quotedTexts } from './quoted-mail.ts';
import { rangeOf } from './range.ts';

interface BodyOptions {
  view: View;
  includeQuoted: boolean;
  offset: number;
  maxChars: number | undefined;
  /** What `completeBodies` returned. */
  fetchFailure: string | null;
}

/**
 * Fetches what the cache lacks of these bodies. A failure is returned as a sentence and not thrown, since
 * the cache can still answer with what it has.
 */
export async function completeBodies(
  mailbox: ContentMailbox,
  keys: number[],
  signal: AbortSignal,
  view: View = 'full',
): Promise<string | null> {
  try {
    // A reply that is slow to come is still stored, but the call does not wait for it.
    await abortable(mailbox.fetchMissing(keys, signal), signal);
    await abortable(mailbox.fetchClipped(keys, signal), signal);
    // The bodies are whole by now, so running out of time here is no failure.
    await abortable(mailbox.fetchInvites(keys, signal), signal).catch(() => undefined);
    if (view === 'compact')
      await abortable(fetchQuoted(mailbox, keys, signal), signal).catch(() => undefined);
    return null;
  } catch (error) {
    const { message, hint } = errorBody(toolErrorFrom(error));
    return `${message} ${hint}`;
  }
}

export async function bodyFields(
  mailbox: ContentMailbox,
  view: ContentView,
  row: HeaderRow,
  content: ContentRow | undefined,
  options: BodyOptions,
): Promise<BodyFields> {
  const [parts, { includeQuoted }] = [content?.parts ?? [], options];
  const rendered =
    options.view === 'compact'
      ? compactBody(parts, {
          subject: row.headers.subject,
          includeQuoted,
          earlier: await quotedTexts(view, row, parts),
        })
      : renderBody(parts, options);
  const range = rangeOf(rendered.text, content ? options.offset : 0, options.maxChars, 'body_offset');
  const omissions = new Set<string>(content ? [...rendered.omissions, ...content.omissions] : ['not_synced']);
  if (row.redacted) omissions.add('redacted');
  if (range.isPart) omissions.add('outside_range');
  const unavailable = !content || (omissions.has('encrypted') && rendered.text === '');
  const lacking = omissions.has('not_synced') || omissions.has('source_truncated');
  return {
    web_url: mailbox.webUrl(row),
    attachments: content ? attachmentList(view, row.key, content.attachments) : null,
    invite: content && inviteOf(content),
    body_content_status: unavailable ? 'unavailable' : omissions.size ? 'partial' : 'complete',
    body_omissions: [...omissions],
    body_hint: lacking ? (options.fetchFailure ?? undefined) : undefined,
    quoted_included: options.includeQuoted,
    body_total_chars: range.totalChars,
    body_next_offset: range.nextOffset,
    body: range.text,
  };
}
