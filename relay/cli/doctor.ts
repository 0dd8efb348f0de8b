import { stat } from 'node:fs/promises';
import { formatCount } from '../../shared/counts.ts';
import { errorBody } from '../../shared/errors.ts';
import type { CheckSection, CheckStep } from '../../shared/self-check.ts';
import { checkWritable } from '../pairing/config-folder.ts';
import { pairingPath, readPairing } from '../pairing/pairing-file.ts';
import { thisComputer } from '../platform.ts';
import { findClients } from '../setup/clients.ts';
import { readEntry } from '../setup/config-file.ts';
import { faultOf } from '../setup/launch.ts';
import { VERSION } from '../version.ts';
import type { Options } from './options.ts';
import { type CommandSession, withSession } from './session.ts';
import { print, printable, printJson } from './terminal.ts';

/** Walks the chain from the agent's config to the webmail. The report is made to be shared. */
export async function doctor(options: Options): Promise<void> {
  const pairing = await checkPairing(options.configDir);
  const version = `Mailsill ${VERSION}, Node ${process.versions.node}, ${process.platform}`;
  const sections: CheckSection[] = [
    { title: 'Relay', steps: [{ name: 'Version', status: 'ok', detail: version }, pairing] },
    { title: 'Agent programs', steps: await checkClients(options.configDir) },
  ];
  if (pairing.status !== 'failed') sections.push(...(await withSession(options, checkBrowsers)));
  const ok = sections.every(({ steps }) => steps.every((step) => step.status !== 'failed'));
  if (!ok) process.exitCode = 1;
  if (options.json) return printJson({ ok, sections });
  print(
    ...sections.flatMap(({ title, steps }) => [title, ...steps.flatMap(stepLines), '']),
    `${ok ? 'Nothing failed.' : 'Something failed.'} This report holds no address, id, token or mail text.`,
  );
}

export function stepLines({ name, status, detail, remedy, shape }: CheckStep): string[] {
  const indent = ' '.repeat(11);
  return [
    `  ${status.padEnd(8)} ${name}: ${detail}`,
    ...(remedy ? [indent + remedy] : []),
    ...(shape && status !== 'ok' ? [`${indent}Shape: ${shape}`] : []),
  ];
}

function failed(name: string, error: unknown): CheckStep {
  const { message, hint } = errorBody(error);
  return { name, status: 'failed', detail: message, remedy: hint };
}

async function checkPairing(configDir: string): Promise<CheckStep> {
  const name = 'Pairing file';
  const path = pairingPath(configDir);
  try {
    const pairing = await readPairing(configDir);
    if (!pairing) {
      await checkWritable(configDir);
      return { name, status: 'failed', detail: 'There is none.', remedy: 'Run `mailsill setup`.' };
    }
    if (process.platform !== 'win32' && ((await stat(path)).mode & 0o077) !== 0) {
      const remedy = 'Run `mailsill pair --reset`, and paste the new code into the extension.';
      return { name, status: 'warning', detail: 'Other users can read it.', remedy };
    }
    return { name, status: 'ok', detail: `port ${pairing.port}` };
  } catch (error) {
    // The path has the person's name in it, so it is told apart from the report.
    const step = failed(name, error);
    console.error(printable(step.detail));
    return { ...step, detail: step.detail.replaceAll(path, 'pairing.json').replaceAll(` ${configDir}`, '') };
  }
}

async function checkClients(configDir: string): Promise<CheckStep[]> {
  const clients = findClients(thisComputer()).filter(({ present }) => present);
  if (clients.length === 0) return [{ name: 'Known programs', status: 'skipped', detail: 'None was found.' }];
  return Promise.all(
    clients.map(async ({ id, name, path, format }): Promise<CheckStep> => {
      const remedy = `Run \`mailsill setup --client ${id}\`.`;
      const entry = await readEntry(path, format).catch(() => 'unreadable' as const);
      if (entry === 'unreadable')
        return { name, status: 'warning', detail: 'Its config cannot be read.', remedy };
      if (!entry) return { name, status: 'skipped', detail: 'Not set up for Mailsill.' };
      const fault = await faultOf(entry, configDir);
      return fault
        ? { name, status: 'warning', detail: fault, remedy }
        : { name, status: 'ok', detail: 'Set up.' };
    }),
  );
}

async function checkBrowsers(session: CommandSession): Promise<CheckSection[]> {
  const link: CheckSection = { title: 'Link', steps: [] };
  try {
    const { browsers, agents, mismatched, conflicts = 0 } = await session.status();
    const detail = `${formatCount(browsers.length, 'browser')} and ${formatCount(agents.length, 'agent program')} connected.`;
    link.steps.push({ name: 'Browser', status: 'ok', detail });
    if (mismatched > 0) {
      link.steps.push({
        name: 'Versions',
        status: 'failed',
        detail: `${formatCount(mismatched, 'more browser')} cannot be served: the link's version differs.`,
        remedy: 'Update the extension and the mailsill package.',
      });
    }
    if (conflicts > 0) {
      link.steps.push({
        name: 'Accounts in several browsers',
        status: 'failed',
        detail: `No browser answers for ${formatCount(conflicts, 'account')}, since none is known to be the strictest.`,
        remedy:
          'Update each extension and give the account the same settings in each, or keep it in only one.',
      });
    }
    if (process.stderr.isTTY) console.error('Checking the webmail, which can take two minutes…');
    return [link, ...(await session.selfCheck()).sections];
  } catch (error) {
    link.steps.push(failed(link.steps.length === 0 ? 'Browser' : 'Self-check', error));
    return [link];
  }
}
