import { z } from 'zod';

export const SERVER_NAME = 'mailsill';

export const launchSchema = z.object({ command: z.string(), args: z.array(z.string()).default([]) });

/** How an agent program starts the relay. */
export type Launch = z.infer<typeof launchSchema>;

export type ConfigTable = Record<string, unknown>;

/** The syntax of a config file, and where in it the servers are. */
export interface ConfigFormat {
  serversKey: string;
  /** Throws an error that says where the text is malformed. */
  parse(text: string): unknown;
  /** The fields that the server's entry must have. */
  fields(launch: Launch): ConfigTable;
  /** Sets those fields and changes nothing else. The caller checks that it did. */
  edit(text: string, fields: ConfigTable): string;
  /** Takes the entry out, or with `withServers` the table that holds it. The caller checks this too. */
  remove(text: string, withServers: boolean): string;
}

export const lineEndOf = (text: string): string => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
