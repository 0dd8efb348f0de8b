import { ToolError } from '../../shared/errors.ts';
import { parseId } from '../../shared/ids.ts';
import { type Reading, readingLines } from './mail-text.ts';
import type { Options } from './options.ts';
import { type CommandSession, withSession } from './session.ts';
import { print, printJson } from './terminal.ts';

interface ReadFlags extends Options {
  thread?: boolean;
  quoted?: boolean;
}

const MAX_MESSAGES = 100;

export async function read(id: string, options: ReadFlags): Promise<void> {
  const reading = await withSession(options, (session) => readAny(session, id, options));
  if (options.json) printJson(reading);
  else print(...readingLines(reading));
}

async function readAny(session: CommandSession, id: string, options: ReadFlags): Promise<Reading> {
  const kind = parseId(id)?.kind;
  if (kind === 'attachment') return session.call('read_attachment', { attachment_ids: [id] });
  const isThread = kind === 'thread' || options.thread === true;
  const args = { message_id: id, ...(isThread && { max_messages: MAX_MESSAGES }) };
  if (options.access === 'full') {
    try {
      const tool = isThread ? 'read_thread' : 'read_message';
      return await session.call(tool, { ...args, include_quoted: options.quoted === true });
    } catch (error) {
      if (!(error instanceof ToolError && error.code === 'metadata_only')) throw error;
      console.error('This account is in metadata mode, so only headers are shown.');
    }
  }
  return session.call(isThread ? 'get_thread_metadata' : 'get_email_metadata', args);
}
