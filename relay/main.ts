import { errorBody, messageOf, ToolError } from '../shared/errors.ts';
import { program } from './cli/program.ts';
import { printable, printJson } from './cli/terminal.ts';

// `mailsill search | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => {});

function report(error: unknown): void {
  process.exitCode = 1;
  if (process.argv.includes('--json')) printJson({ error: errorBody(error) });
  else console.error(printable(messageOf(error) + (error instanceof ToolError ? `\n${error.hint}` : '')));
}

void program
  // Left to itself, the parser misreads its arguments in Electron's Node, which desktop programs supply.
  .parseAsync(process.argv.slice(2), { from: 'user' })
  .catch(report)
  // A socket that a stranger keeps open must not keep a finished command alive.
  .then(() => process.stdout.write('', () => process.exit()));
