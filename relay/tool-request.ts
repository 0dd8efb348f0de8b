import type { Mode } from '../shared/account.ts';
import type { ToolRequest } from '../shared/link/messages.ts';
import { parseCall, writes } from '../shared/tools/index.ts';

/** Checks a call, so that a bad one fails at once, even with the browser closed. Throws a `ToolError`. */
export function toolRequest(tool: string, args: unknown, access: Mode, client: string): ToolRequest {
  const repeatable = !writes(parseCall(tool, args, access));
  return { kind: 'tool', tool, args, access, client, repeatable };
}
