import { homedir } from 'node:os';
import { join } from 'node:path';

/** The facts about this computer that decide where files are. */
export interface Platform {
  os: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export const thisPlatform = (): Platform => ({ os: process.platform, home: homedir(), env: process.env });

/** Where programs keep their settings. */
export function settingsFolder({ os, home, env }: Platform): string {
  if (os === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (os === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

export const defaultConfigDir = (): string => join(settingsFolder(thisPlatform()), 'mailsill');

/** Agent programs start the relay without a shell, so nothing else expands a leading tilde. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());
