import { formatCount } from '../../../shared/counts.ts';
import { definitionOf, isToolName } from '../../../shared/tools/index.ts';
import type { ActivityEntry } from '../../control/commands.ts';

export const deedOf = ({ tool, error }: ActivityEntry): string =>
  error === null && isToolName(tool) ? definitionOf(tool).log.deed : `called ${tool}`;

/** The argument that the tool's definition puts after the deed, if the call had it. */
export function shownArgumentOf({ tool, args }: ActivityEntry): string | null {
  const name = isToolName(tool) ? definitionOf(tool).log.shown : undefined;
  const value = name === undefined ? null : args[name];
  return typeof value === 'string' ? value : null;
}

export function outcomeOf({ error, messageIds, chars }: ActivityEntry): string {
  if (error !== null) return `Failed: ${error}`;
  const text = formatCount(chars, 'character');
  return messageIds.length === 0 ? text : `${formatCount(messageIds.length, 'message')} · ${text}`;
}
