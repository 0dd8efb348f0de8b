import { formatCount } from '../../../shared/counts.ts';
import type { ActivityEntry } from '../../control/commands.ts';

const DEEDS = new Map([
  ['search_emails', 'searched mail'],
  ['search_emails_metadata', 'searched headers'],
  ['read_message', 'read a message'],
  ['read_thread', 'read conversations'],
  ['read_attachment', 'read attachments'],
  ['get_email_metadata', 'read a message’s headers'],
  ['get_thread_metadata', 'read conversations’ headers'],
  ['list_folders', 'listed folders'],
  ['draft_reply', 'drafted a reply'],
]);

export const deedOf = ({ tool, error }: ActivityEntry): string =>
  error === null ? (DEEDS.get(tool) ?? `called ${tool}`) : `called ${tool}`;

export function outcomeOf({ error, messageIds, chars }: ActivityEntry): string {
  if (error !== null) return `Failed: ${error}`;
  const text = formatCount(chars, 'character');
  return messageIds.length === 0 ? text : `${formatCount(messageIds.length, 'message')} · ${text}`;
}
