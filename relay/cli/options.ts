import type { Serving } from '../mcp/serving.ts';

/** What every command is given. */
export interface Options extends Serving {
  configDir: string;
  json?: boolean;
}
