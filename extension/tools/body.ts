import { abortable } from '../../shared/abortable.ts';
import { errorBody } from '../../shared/errors.ts';
import { renderBody } from '../mail/clean/index.ts';
import type { ContentRow, ContentView, HeaderRow } from '../store/views.ts';
import { toolErrorFrom } from '../sync/trouble.ts';
import type { FullMailbox } from './context.ts';
import { attachmentList, type ListedAttachment } from './format.ts';
import { rangeOf } from './range.ts';

interface BodyOptions {
  includeQuoted: boolean;
  offset: number;
  maxChars: number | undefined;
  /** What `completeBodies` returned. */
  fetchFailure: string | null;
}

/** Statuses and lengths come before the text, so that they survive a client that cuts the result short. */
interface BodyFields {
  web_url: string;
  /** Null while the body, with which the list comes, is not synced. */
  attachments: ListedAttachment[] | null;
  body_content_status: 'complete' | 'partial' | 'unavailable';
  body_omissions: string[];
  /** Why the webmail could not be asked for what is missing. */
  body_hint?: string;
  quoted_included: boolean;
  body_total_chars: number;
  body_next_offset: number | null;
  body: string;
}

/**
 * Fetches what the cache lacks of these bodies. A failure is returned as a sentence and not thrown, since
 * the cache can still answer with what it has.
 */
export async function completeBodies(
  { account }: FullMailbox,
  keys: number[],
  signal: AbortSignal,
): Promise<string | null> {
  try {
    // A reply that is slow to come is still stored, but the call does not wait for it.
    await abortable(account.onDemand.fetchMissing(keys, signal), signal);
    await abortable(account.onDemand.fetchClipped(keys, signal), signal);
    return null;
  } catch (error) {
    const { message, hint } = errorBody(toolErrorFrom(error));
    return `${message} ${hint}`;
  }
}

export function bodyFields(
  { account }: FullMailbox,
  view: ContentView,
  row: HeaderRow,
  content: ContentRow | undefined,
  options: BodyOptions,
): BodyFields {
  const rendered = renderBody(content?.parts ?? [], options);
  const range = rangeOf(rendered.text, content ? options.offset : 0, options.maxChars, 'body_offset');
  const omissions = new Set<string>(content ? [...rendered.omissions, ...content.omissions] : ['not_synced']);
  if (row.redacted) omissions.add('redacted');
  if (range.isPart) omissions.add('outside_range');
  const unavailable = !content || (omissions.has('encrypted') && rendered.text === '');
  const lacking = omissions.has('not_synced') || omissions.has('source_truncated');
  return {
    web_url: account.connection.source.webUrl(row),
    attachments: content ? attachmentList(view, row.key, content.attachments) : null,
    body_content_status: unavailable ? 'unavailable' : omissions.size ? 'partial' : 'complete',
    body_omissions: [...omissions],
    ...(lacking && options.fetchFailure !== null && { body_hint: options.fetchFailure }),
    quoted_included: options.includeQuoted,
    body_total_chars: range.totalChars,
    body_next_offset: range.nextOffset,
    body: range.text,
  };
}
