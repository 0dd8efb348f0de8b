import type { Mode } from '../../shared/account.ts';

/** What every command is given. */
export interface Options {
  configDir: string;
  access: Mode;
  json?: boolean;
}
