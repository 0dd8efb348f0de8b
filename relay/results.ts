import { type ErrorBody, ToolError } from '../shared/errors.ts';
import type { ToolResult } from '../shared/result.ts';

/** The JSON object of a result that came over the link. An error result is thrown. */
export function valueOf<Value>(result: ToolResult): Value {
  const value: unknown = JSON.parse(result.content[0].text);
  if (!result.isError) return value as Value;
  const { code, message, hint } = (value as { error: ErrorBody }).error;
  throw new ToolError(code, message, hint);
}
