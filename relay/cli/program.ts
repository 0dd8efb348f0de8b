/** The command line. Each command is loaded when it is run, so that none slows the server's start. */
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { defaultConfigDir, expandHome } from '../platform.ts';
import { CLIENT_IDS, type ClientId } from '../setup/client-ids.ts';
import { VERSION } from '../version.ts';
import type { Options } from './options.ts';

const JSON_FLAG = ['--json', 'print one line of JSON'] as const;

function parsePort(text: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port >= 1024 && port <= 65_535) return port;
  throw new InvalidArgumentError('A port is a number from 1024 to 65535.');
}

function parseClients(text: string, earlier: ClientId[] = []): ClientId[] {
  const simplify = (name: string): string => name.toLowerCase().replace(/[\s_-]|cli$/g, '');
  const ids = text.split(',').map((name) => {
    const id = CLIENT_IDS.find((known) => simplify(known) === simplify(name));
    if (!id) throw new InvalidArgumentError(`The programs are ${CLIENT_IDS.join(', ')}.`);
    return id;
  });
  return [...earlier, ...ids];
}

export const program = new Command('mailsill')
  .description(
    'Serves the mail that the Mailsill browser extension has cached to AI agents, over MCP.\n' +
      'With no command it is an MCP server on stdin and stdout. Start with `mailsill setup`.',
  )
  .version(VERSION, '--version', 'print the version')
  .addOption(
    new Option('--config-dir <dir>', 'the folder that holds the pairing')
      .argParser((path) => resolve(expandHome(path)))
      .default(defaultConfigDir()),
  )
  .addOption(
    new Option('--access <level>', 'metadata withholds bodies, snippets and attachments')
      .choices(['full', 'metadata'])
      .default('full'),
  )
  .configureHelp({ showGlobalOptions: true })
  .helpCommand(true);

program
  .command('setup')
  .description('add Mailsill to your agent programs, and pair the browser')
  .option('--client <names>', `only these, with no questions: ${CLIENT_IDS.join(', ')}`, parseClients)
  .option('-y, --yes', 'every program that is found, with no questions')
  .option('--dry-run', 'show what would change, and write nothing')
  .option('--no-wait', 'do not wait for the browser')
  .action(async (_, command: Command) => {
    command.setOptionValue('accessGiven', program.getOptionValueSource('access') !== 'default');
    await (await import('./setup.ts')).setup(command.optsWithGlobals());
  });

program
  .command('pair')
  .description('print the code to paste into the extension')
  .option('--reset', 'make a new code, which cuts off every browser and token')
  .option('--port <number>', 'the port of a new pairing (default: a free one)', parsePort)
  .option(...JSON_FLAG)
  .action(async (_, command: Command) => (await import('./pair.ts')).pair(command.optsWithGlobals()));

program
  .command('search')
  .description('find mail; with no query, list the newest')
  .argument('[query...]', "in Gmail's syntax, such as: invoice from:ada -draft")
  .option('--account <address>', 'only this account')
  .option('--limit <number>', 'how many threads, up to 100 (default: 25)')
  .option('--cursor <cursor>', 'go on from an earlier search')
  .option(...JSON_FLAG)
  .allowUnknownOption()
  .action(async (words: string[], _, command: Command) =>
    (await import('./search.ts')).search(words, command.optsWithGlobals()),
  );

program
  .command('read')
  .description('print a message, a thread or the text of an attachment')
  .argument('<id>', 'from `mailsill search`, or a Message-ID in angle brackets')
  .option('--thread', "the message's whole thread")
  .option('--quoted', 'keep quoted text and signatures')
  .option(...JSON_FLAG)
  .action(async (id: string, _, command: Command) =>
    (await import('./read.ts')).read(id, command.optsWithGlobals()),
  );

program
  .command('status')
  .description('show the browsers, agents and accounts, and how far sync is')
  .option(...JSON_FLAG)
  .action(async (_, command: Command) => (await import('./status.ts')).status(command.optsWithGlobals()));

program
  .command('doctor')
  .description('check each step from here to the webmail; the report is safe to share')
  .option(...JSON_FLAG)
  .action(async (_, command: Command) => (await import('./doctor.ts')).doctor(command.optsWithGlobals()));

program
  .command('serve')
  .description('keep a relay running, with MCP over a WebSocket')
  .option('--port <number>', "the port of /mcp (default: the pairing's port plus 1)", parsePort)
  .option(...JSON_FLAG)
  .action(async (_, command: Command) => (await import('./serve.ts')).serve(command.optsWithGlobals()));

// Last, so that the commands do not inherit the leave to take stray arguments.
program.allowExcessArguments().action(async ({ configDir, access }: Options) => {
  const [stray] = program.args;
  if (stray !== undefined) throw new Error(`Unknown command "${stray}". See \`mailsill --help\`.`);
  if (process.stdin.isTTY)
    console.error('Serving MCP on stdin and stdout. For the commands: mailsill --help');
  await (await import('../mcp/stdio.ts')).serveStdio(configDir, access);
  // A client that has stopped reading must not keep the relay alive.
  process.exit();
});
