import { browser } from 'wxt/browser';
import { z } from 'zod';
import { messageOf } from '../../shared/errors.ts';
import type { Commands } from './commands.ts';

const envelope = z.object({ command: z.string(), args: z.array(z.unknown()) });
type CommandReply = { value: unknown } | { error: string };

/** Sends a command from one of the extension's pages to the background. */
export async function send<Name extends keyof Commands>(
  command: Name,
  ...args: Parameters<Commands[Name]>
): Promise<Awaited<ReturnType<Commands[Name]>>> {
  const reply: CommandReply = await browser.runtime.sendMessage({ command, args });
  if ('error' in reply) throw new Error(reply.error);
  return reply.value as Awaited<ReturnType<Commands[Name]>>;
}

/**
 * Answers commands from the extension's own pages, and from nothing else. Call it in the background's first turn.
 * `withCommands` is called for each, and may load the application first.
 */
export function serveCommands(
  withCommands: (run: (commands: Commands) => Promise<unknown>) => Promise<unknown>,
): void {
  async function run(all: Commands, { command, args }: z.infer<typeof envelope>): Promise<unknown> {
    if (!Object.hasOwn(all, command)) throw new Error(`Unknown command: ${command}`);
    return (all[command as keyof Commands] as (...values: unknown[]) => Promise<unknown>)(...args);
  }

  browser.runtime.onMessage.addListener((message, sender, respond: (reply: CommandReply) => void) => {
    const parsed = envelope.safeParse(message);
    if (!parsed.success || !sender.url?.startsWith(`${location.origin}/`)) return false;
    withCommands((commands) => run(commands, parsed.data)).then(
      (value) => respond({ value }),
      (error: unknown) => respond({ error: messageOf(error) }),
    );
    return true;
  });
}
