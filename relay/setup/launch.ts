/**
 * Configs name Node and the relay by absolute path. That needs no shell and no PATH, which desktop programs
 * lack, takes spaces on every system, and fetches nothing.
 */
import { readFile, realpath } from 'node:fs/promises';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Mode } from '../../shared/account.ts';
import { replaceFile } from '../files.ts';
import type { Launch } from './format.ts';

const THIS_BUNDLE = fileURLToPath(import.meta.url);

/** The caches of npx and its kin, which may be emptied at any time. */
const TRANSIENT = /[\\/](_npx|dlx|dlx-\d+|bunx-[^\\/]+|fnm_multishells)[\\/]/;

function lastingBundle(configDir: string): string {
  return TRANSIENT.test(THIS_BUNDLE) ? join(configDir, 'mailsill.mjs') : THIS_BUNDLE;
}

/** Copies the relay to where `launchOf` says it is, if it is running from a cache. */
export async function keepBundle(configDir: string): Promise<void> {
  const lasting = lastingBundle(configDir);
  if (lasting !== THIS_BUNDLE) await replaceFile(lasting, await readFile(THIS_BUNDLE));
}

/** A link such as /opt/homebrew/bin/node outlives an upgrade; the versioned file behind it does not. */
async function lastingNode(): Promise<string> {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    const path = join(folder, basename(process.execPath));
    if (!isAbsolute(path) || TRANSIENT.test(path)) continue;
    if ((await realpath(path).catch(() => null)) === process.execPath) return path;
  }
  return process.execPath;
}

/** The config folder is always named: agent programs often hide the variables that it is found by. */
export async function launchOf(configDir: string, access: Mode): Promise<Launch> {
  const narrowing = access === 'full' ? [] : ['--access', access];
  return {
    command: await lastingNode(),
    args: [lastingBundle(configDir), '--config-dir', configDir, ...narrowing],
  };
}

export function accessOf(launch: Launch | null): Mode {
  return /--access[ =]metadata/.test(launch?.args.join(' ') ?? '') ? 'metadata' : 'full';
}
