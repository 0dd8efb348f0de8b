import { Command, InvalidArgumentError, Option } from 'commander';
import type { Mode } from '../shared/account.ts';
import { messageOf } from '../shared/errors.ts';
import { defaultConfigDir } from './platform.ts';
import { VERSION } from './version.ts';

function parsePort(text: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port >= 1024 && port <= 65_535) return port;
  throw new InvalidArgumentError('A port is a number from 1024 to 65535.');
}

const program = new Command('mailsill')
  .version(VERSION)
  .option('--config-dir <dir>', 'the folder that holds the pairing', defaultConfigDir())
  .addOption(new Option('--access <level>', 'what agents may read').choices(['full', 'metadata']).default('full'))
  .action(async ({ configDir, access }: { configDir: string; access: Mode }) => {
    await (await import('./mcp/stdio.ts')).serveStdio(configDir, access);
    process.exit();
  });

program
  .command('pair')
  .option('--port <number>', 'the port of a new pairing', parsePort)
  .option('--reset', 'make a new secret')
  .option('--json', 'print JSON')
  .action(async (_, command: Command) => (await import('./cli/pair.ts')).pair(command.optsWithGlobals()));

program.parseAsync().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(1);
});
