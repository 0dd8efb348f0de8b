import type { CallRequest, ToolRequest } from '../shared/link/messages.ts';
import type { ToolResult } from '../shared/result.ts';
import { fitError, fitResult, parseCall, writes } from '../shared/tools/index.ts';

/** The request with some of its arguments changed. */
export const changed = (request: ToolRequest, change: object): ToolRequest => ({
  ...request,
  args: { ...(request.args as object), ...change },
});

/**
 * Checks a call, so that a bad one fails at once, even with the browser closed, and then has `ask` answer it. The
 * extension makes its results fit, which leaves those of an older one and those that were joined from several.
 */
export async function callTool(
  given: CallRequest,
  ask: (request: ToolRequest) => Promise<ToolResult>,
): Promise<ToolResult> {
  try {
    const call = parseCall(given.tool, given.args, given.access, given.view);
    const request: ToolRequest = { kind: 'tool', ...given, repeatable: !writes(call) };
    return await fitResult(call, await ask(request), given.limit, (change) => ask(changed(request, change)));
  } catch (error) {
    return fitError(error, given.limit);
  }
}
