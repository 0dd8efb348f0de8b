import { startOf } from '../../shared/tools/fit/body.ts';
import { oneLine } from '../mail/address.ts';
import { cleanBody } from '../mail/clean/index.ts';
import { cleanPlainText } from '../mail/clean/plain-text.ts';
import { maskSecrets } from '../mail/mask/index.ts';
import type { Invite, RemoteContent } from '../mail/model.ts';
import type { ContentRow, HeaderRow } from '../store/views.ts';

const LONGEST_STORED_TITLE = 2000;

/** A body as it would be stored without masking. */
export function cleanedContent(key: number, subject: string | null, content: RemoteContent): ContentRow {
  const { parts, hiddenText } = cleanBody({
    html: content.html,
    text: content.text,
    css: content.css,
    subject,
  });
  const omissions: ContentRow['omissions'] = [];
  if (hiddenText) omissions.push('hidden_text');
  if (content.truncated) omissions.push('source_truncated');
  if (content.encrypted) omissions.push('encrypted');
  return { key, parts, attachments: content.attachments, omissions };
}

export function cleanedInvite(invite: Invite): Invite {
  const title = oneLine(cleanPlainText(startOf(invite.title ?? '', LONGEST_STORED_TITLE)).text);
  return { ...invite, title: title || null };
}

/** Returns the same row when there is nothing to mask. */
export function maskedContent(row: ContentRow, subject: string | null): ContentRow {
  const masked = row.parts.map((part) => ({ part, ...maskSecrets(part.text, subject ?? '') }));
  // Outlook names attached mail after its subject.
  const names = row.attachments.map((file) => ({ file, ...maskSecrets(file.filename) }));
  const title = maskSecrets(row.invite?.title ?? '', subject ?? '');
  if (![...masked, ...names, title].some(({ redacted }) => redacted)) return row;
  return {
    key: row.key,
    invite: row.invite && title.redacted ? { ...row.invite, title: title.text } : row.invite,
    parts: masked.map(({ part, text }) => ({ ...part, text })),
    attachments: names.map(({ file, text }) => ({ ...file, filename: text })),
    omissions: [...new Set([...row.omissions, 'redacted' as const])],
  };
}

/** Returns the same row when there is nothing to mask. The body has no say, or headers would tell of it. */
export function maskedHeader(row: HeaderRow): HeaderRow {
  const { text, redacted } = maskSecrets(row.headers.subject ?? '');
  return redacted ? { ...row, headers: { ...row.headers, subject: text }, redacted } : row;
}
