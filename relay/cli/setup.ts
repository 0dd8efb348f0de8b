import { setTimeout as sleep } from 'node:timers/promises';
import { errorBody, messageOf } from '../../shared/errors.ts';
import type { Serving } from '../mcp/serving.ts';
import { revealPairing } from '../pairing/pairing-file.ts';
import { thisComputer } from '../platform.ts';
import { CLIENT_IDS } from '../setup/client-ids.ts';
import { type AgentProgram, findClients } from '../setup/clients.ts';
import { applyEdit, planEdit, readEntry } from '../setup/config-file.ts';
import { keepBundle, launchOf, servingOf } from '../setup/launch.ts';
import { chooseClients, type ClientChoice } from './choose-clients.ts';
import type { Options } from './options.ts';
import { printCode } from './pair.ts';
import { type CommandSession, withSession } from './session.ts';
import { print } from './terminal.ts';

interface SetupOptions extends Options, ClientChoice {
  /** The flags that were typed. An entry keeps what it had of the others, so a server that was narrowed stays narrow. */
  typed: Partial<Serving>;
  wait: boolean;
}

const WAIT_MS = 5 * 60_000;

export async function setup(options: SetupOptions): Promise<void> {
  const clients = await chooseClients(
    findClients(thisComputer()),
    options,
    (name) => `Add Mailsill to ${name}?`,
  );
  // First, so that no program is set up with a config folder that cannot be used.
  const pairing = options.dryRun ? null : await revealPairing(options.configDir);
  if (pairing) await keepBundle(options.configDir);
  for (const client of clients) await configure(client, options);
  if (clients.length === 0) {
    print(
      `No agent program was set up. Name one with --client (${CLIENT_IDS.join(', ')}),`,
      'or give yours this MCP server:',
      JSON.stringify(await launchOf(options.configDir, { ...servingOf(null), ...options.typed }), null, 2),
    );
  }
  if (clients.some(({ id }) => id === 'gemini'))
    print('Gemini CLI starts MCP servers only in folders that you have told it to trust.');
  if (!pairing) return print('This was a dry run: nothing was written.');

  print('');
  printCode(pairing);
  if (options.wait) await withSession(options, waitForBrowser);
  if (clients.length > 0) print('Restart the agent programs, so that they start Mailsill.');
}

/** A file that cannot be changed is reported, and the others are still done. */
async function configure({ name, path, format }: AgentProgram, options: SetupOptions): Promise<void> {
  const before = await readEntry(path, format).catch(() => null);
  const serving = { ...servingOf(before), ...options.typed };
  const { access } = serving;
  const launch = await launchOf(options.configDir, serving);
  const entry = format.edit('', format.fields(launch));
  try {
    const edit = await planEdit(path, format, launch);
    if (!edit) return print(`${name}: already set up, with ${access} access.`);
    if (options.dryRun) return print(`${name}: would put this into ${path}`, entry);
    const backup = await applyEdit(edit);
    print(`${name}: ${before ? 'updated in' : 'added to'} ${path}, with ${access} access.`);
    if (backup) print(`  The old file is kept as ${backup}`);
  } catch (error) {
    process.exitCode = 1;
    print(
      `${name}: ${path} was left untouched, because ${messageOf(error)}.`,
      'Mend that and run `mailsill setup` again, or add this by hand:',
      entry,
    );
  }
}

async function waitForBrowser(session: CommandSession): Promise<void> {
  print('Waiting for the browser. Ctrl+C stops waiting; the code can be pasted later.');
  const deadline = Date.now() + WAIT_MS;
  let told = '';
  while (Date.now() < deadline) {
    try {
      await session.status();
      return print('The browser is linked.');
    } catch (error) {
      const { code, message, hint } = errorBody(error);
      if (code !== 'not_paired' && message !== told) print(`  ${message} ${hint}`);
      told = message;
      await sleep(100);
    }
  }
  print('No browser has linked yet. Paste the code when you are ready; `mailsill status` shows the link.');
}
