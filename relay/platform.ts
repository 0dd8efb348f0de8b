import { homedir } from 'node:os';
import { join } from 'node:path';

/** The facts about this computer that decide where files are. */
export interface Computer {
  os: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export const thisComputer = (): Computer => ({ os: process.platform, home: homedir(), env: process.env });

/** Where programs keep their settings. */
export function settingsFolder({ os, home, env }: Computer): string {
  if (os === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (os === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

export const defaultConfigDir = (): string => join(settingsFolder(thisComputer()), 'mailsill');

/** Agent programs start the relay without a shell, so nothing else expands a leading tilde. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());
