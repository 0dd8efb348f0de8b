import { errorBody, messageOf, ToolError } from '../shared/errors.ts';
import { program } from './cli/program.ts';
import { printable, printJson } from './cli/terminal.ts';

// `mailsill search | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => {});

try {
  // Left to itself, the parser misreads the arguments in the Node that Claude Desktop supplies, which is Electron's.
  await program.parseAsync(process.argv.slice(2), { from: 'user' });
} catch (error) {
  process.exitCode = 1;
  if (process.argv.includes('--json')) printJson({ error: errorBody(error) });
  else console.error(printable(messageOf(error) + (error instanceof ToolError ? `\n${error.hint}` : '')));
}

// A socket that a stranger keeps open must not keep a finished command alive.
process.stdout.write('', () => process.exit());
