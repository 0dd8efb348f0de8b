import { rm } from 'node:fs/promises';
import { messageOf } from '../../shared/errors.ts';
import { inConfigFolder } from '../pairing/config-folder.ts';
import { thisComputer } from '../platform.ts';
import { type AgentProgram, findClients } from '../setup/clients.ts';
import { applyEdit, planRemoval } from '../setup/config-file.ts';
import { bundleCopy } from '../setup/launch.ts';
import { chooseClients, type ClientChoice } from './choose-clients.ts';
import type { Options } from './options.ts';
import { print } from './terminal.ts';

/** `mailsill setup --remove`. The pairing stays, since a program that was set up by hand may use it. */
export async function remove(options: Options & ClientChoice): Promise<void> {
  const clients = await clientsWithEntry();
  if (clients.length === 0) return print('No agent program has Mailsill in its config.');
  const chosen = await chooseClients(clients, options, (name) => `Remove Mailsill from ${name}?`);
  for (const client of chosen) await removeFrom(client, options);
  if (chosen.length === 0) return print('Nothing was changed.');
  if (options.dryRun) return print('This was a dry run: nothing was written.');
  print('Restart the agent programs, so that they stop Mailsill.');
  if ((await clientsWithEntry()).length > 0) return;
  await inConfigFolder(options.configDir, 'write to', () =>
    rm(bundleCopy(options.configDir), { force: true }),
  );
  print(
    `To end the pairing too, delete ${options.configDir}. Removing the browser extension deletes the cached mail.`,
  );
}

/** A file that cannot be read may have an entry, and so is among them. */
async function clientsWithEntry(): Promise<AgentProgram[]> {
  const clients = findClients(thisComputer());
  const plans = await Promise.all(
    clients.map(({ path, format }) => planRemoval(path, format).catch(() => true)),
  );
  return clients.filter((_, index) => plans[index]);
}

async function removeFrom({ name, path, format }: AgentProgram, { dryRun }: ClientChoice): Promise<void> {
  try {
    const edit = await planRemoval(path, format);
    if (!edit) return;
    if (dryRun) return print(`${name}: would take Mailsill out of ${path}`);
    const backup = await applyEdit(edit);
    print(`${name}: removed from ${path}`, `  The old file is kept as ${backup}`);
  } catch (error) {
    process.exitCode = 1;
    print(
      `${name}: ${path} was left untouched, because ${messageOf(error)}.`,
      'Delete its "mailsill" entry by hand.',
    );
  }
}
