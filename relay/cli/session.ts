import { valueOf } from '../../shared/result.ts';
import type { ResultOf, ToolName } from '../../shared/tools/index.ts';
import type { HubStatus, SelfCheck } from '../hub/reports.ts';
import { Uplink } from '../link/uplink.ts';
import { limitFor } from '../mcp/serving.ts';
import { callTool } from '../tool-request.ts';
import type { Options } from './options.ts';

/** A command's link to the browser. Failures are thrown as `ToolError`s. */
export interface CommandSession {
  status(): Promise<HubStatus>;
  selfCheck(): Promise<SelfCheck>;
  call<Name extends ToolName>(tool: Name, args: object): Promise<ResultOf<Name>>;
}

export async function withSession<Value>(
  { configDir, access, view, resultChars, json }: Options,
  work: (session: CommandSession) => Promise<Value>,
): Promise<Value> {
  const uplink = new Uplink(configDir);
  // The text for a person is made from whole results in the full view.
  const form = json ? { view, limit: limitFor('', { resultChars }) } : {};
  const session: CommandSession = {
    status: async () => valueOf(await uplink.ask({ kind: 'status' })),
    selfCheck: async () => valueOf(await uplink.ask({ kind: 'self_check' })),
    call: async (tool, args) =>
      valueOf(
        await callTool({ tool, args, access, client: 'mailsill command line', ...form }, (request) =>
          uplink.ask(request),
        ),
      ),
  };
  try {
    return await work(session);
  } finally {
    uplink.close();
  }
}
