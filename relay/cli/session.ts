import type { LinkRequest } from '../../shared/link/messages.ts';
import type { ToolName } from '../../shared/tools/index.ts';
import { Uplink } from '../link/uplink.ts';
import { valueOf } from '../results.ts';
import { toolRequest } from '../tool-request.ts';
import type { Options } from './options.ts';

/** A command's link to the browser. Failures are thrown as `ToolError`s. */
export interface Session {
  ask<Value>(request: LinkRequest): Promise<Value>;
  call<Value>(tool: ToolName, args: object): Promise<Value>;
}

export async function withSession<Value>(
  { configDir, access }: Options,
  work: (session: Session) => Promise<Value>,
): Promise<Value> {
  const uplink = new Uplink(configDir);
  const session: Session = {
    ask: async (request) => valueOf(await uplink.ask(request)),
    call: (tool, args) => session.ask(toolRequest(tool, args, access, 'mailsill command line')),
  };
  try {
    return await work(session);
  } finally {
    uplink.close();
  }
}
