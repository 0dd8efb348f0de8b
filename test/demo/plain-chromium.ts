import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { WebmailServer } from '../webmail/index.ts';
import { chromiumArgs } from './chromium.ts';

interface PlainRequest {
  executablePath: string;
  userDataDir: string;
  headed: boolean;
  server: WebmailServer | null;
  /** Further flags, and the URLs to open. */
  args: string[];
}

export interface PlainChromium {
  ended: Promise<unknown>;
  close(): Promise<void>;
}

/** Chromium as a person starts it, with no driver. A later run with one can read the profile's cookies. */
export function startPlainChromium({
  executablePath,
  userDataDir,
  headed,
  server,
  args,
}: PlainRequest): PlainChromium {
  const flags = [
    `--user-data-dir=${userDataDir}`,
    '--no-first-run',
    '--no-default-browser-check',
    '--disable-sync',
    // As Puppeteer does, so that both encrypt cookies with the same key.
    '--password-store=basic',
    '--use-mock-keychain',
    ...(headed ? [] : ['--headless']),
  ];
  const child = spawn(executablePath, [...flags, ...chromiumArgs(server), ...args], { stdio: 'ignore' });
  const ended = once(child, 'exit');
  return {
    ended,
    async close() {
      // On this signal it quits as from its menu, and writes its cookies.
      child.kill('SIGINT');
      await ended;
    },
  };
}
