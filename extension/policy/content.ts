import type { Steps } from '../../shared/time-slice.ts';
import { startOf } from '../../shared/tools/fit/body.ts';
import { oneLine } from '../mail/address.ts';
import { cleaning } from '../mail/clean/index.ts';
import { cleanPlainText } from '../mail/clean/plain-text.ts';
import { masking, maskSecrets } from '../mail/mask/index.ts';
import type { BodyPart, Invite, RemoteContent } from '../mail/model.ts';
import type { ContentRow, HeaderRow } from '../store/views.ts';

const LONGEST_STORED_TITLE = 2000;

/** A body as it would be stored without masking. */
export function* cleaningContent(
  key: number,
  subject: string | null,
  content: RemoteContent,
): Steps<ContentRow> {
  const { parts, hiddenText } = yield* cleaning({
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

/** Each part is read with the subject. One with nothing to mask stays the same object. */
export function* maskingParts(
  parts: BodyPart[],
  subject: string | null,
  secrets?: Set<string>,
): Steps<BodyPart[]> {
  const masked: BodyPart[] = [];
  for (const part of parts) {
    const { text, redacted } = yield* masking(part.text, subject ?? '', secrets);
    masked.push(redacted ? { ...part, text } : part);
  }
  return masked;
}

/** Returns the same row when there is nothing to mask. */
export function* maskingContent(row: ContentRow, subject: string | null): Steps<ContentRow> {
  const parts = yield* maskingParts(row.parts, subject);
  // Outlook names attached mail after its subject.
  const names = row.attachments.map((file) => ({ file, ...maskSecrets(file.filename) }));
  const title = maskSecrets(row.invite?.title ?? '', subject ?? '');
  const isSame = parts.every((part, i) => part === row.parts[i]);
  if (isSame && ![...names, title].some(({ redacted }) => redacted)) return row;
  return {
    key: row.key,
    invite: row.invite && title.redacted ? { ...row.invite, title: title.text } : row.invite,
    parts,
    attachments: names.map(({ file, text }) => ({ ...file, filename: text })),
    omissions: [...new Set([...row.omissions, 'redacted' as const])],
  };
}

/** Returns the same row when there is nothing to mask. The body has no say, or headers would tell of it. */
export function maskedHeader(row: HeaderRow): HeaderRow {
  const { text, redacted } = maskSecrets(row.headers.subject ?? '');
  return redacted ? { ...row, headers: { ...row.headers, subject: text }, redacted } : row;
}
