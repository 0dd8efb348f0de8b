/** Tool results as a person reads them. The types hold only the fields that are shown. */
import type { SyncTrust } from '../../shared/account.ts';
import { formatCount } from '../../shared/counts.ts';
import { oneLine } from './terminal.ts';

export interface Message {
  id: string;
  subject: string | null;
  from: string | null;
  to?: string[] | null;
  cc?: string[] | null;
  received_at: string | null;
  folders?: string[];
  snippet?: string | null;
  body?: string | null;
  body_omissions?: string[];
  attachments?: { attachment_id: string; filename: string | null }[];
}

export interface SearchResult {
  total: number;
  total_threads: number;
  next_cursor: string | null;
  warnings?: string[];
  results: Message[];
  sync_trust: SyncTrust[];
}

export interface Reading {
  message?: Message;
  threads?: { thread: { messages: Message[]; omitted_message_count: number } }[];
  attachments?: { filename: string | null; text?: string | null; omissions?: string[]; reason?: string }[];
  sync_trust: SyncTrust[];
}

const timeOf = ({ received_at }: Message): string => received_at?.slice(0, 16).replace('T', ' ') ?? '';

function fields(values: Record<string, string | string[] | null | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const text = oneLine([value ?? []].flat().join(', '));
    return text ? [`${name}: ${text}`] : [];
  });
}

/** Says so whenever an answer may be incomplete. */
function caveats(rows: SyncTrust[]): string[] {
  return rows
    .filter(({ state }) => state !== 'current')
    .map(({ account, state, hint = '' }) =>
      oneLine(`Note: ${account} is ${state.replace('_', ' ')}. ${hint}`),
    );
}

export function searchLines(found: SearchResult): string[] {
  const rows = found.results.flatMap((row) => [
    `${timeOf(row)}  ${oneLine(row.from ?? '')}  ${row.id}`,
    `  ${oneLine(row.subject ?? '') || '(no subject)'}`,
    ...(row.snippet ? [`  ${oneLine(row.snippet)}`] : []),
    '',
  ]);
  return [
    ...rows,
    `${formatCount(found.total, 'message')} in ${formatCount(found.total_threads, 'thread')}.`,
    ...(found.next_cursor ? [`For more, add: --cursor ${found.next_cursor}`] : []),
    ...(found.warnings ?? []).map((warning) => `Note: ${oneLine(warning)}`),
    ...caveats(found.sync_trust),
  ];
}

function messageLines(message: Message): string[] {
  const header = fields({
    From: message.from,
    To: message.to,
    Cc: message.cc,
    Date: timeOf(message),
    Subject: message.subject,
    Folders: message.folders,
    Id: message.id,
    Attachments: message.attachments?.map((file) => `${file.filename ?? 'unnamed'} (${file.attachment_id})`),
    'Left out': message.body_omissions,
  });
  return [...header, '', ...(message.body ? [message.body, ''] : [])];
}

export function readingLines({ message, threads = [], attachments = [], sync_trust }: Reading): string[] {
  return [
    ...(message ? messageLines(message) : []),
    ...threads.flatMap(({ thread: { messages, omitted_message_count: omitted } }) => [
      ...(omitted > 0 ? [`(${formatCount(omitted, 'older message')} not shown)`] : []),
      ...messages.flatMap((each) => ['-'.repeat(72), ...messageLines(each)]),
    ]),
    ...attachments.flatMap(({ filename, omissions, reason, text }) => [
      ...fields({ File: filename, 'Left out': omissions, Note: reason }),
      '',
      text ?? '(This file has no text.)',
    ]),
    ...caveats(sync_trust),
  ];
}
