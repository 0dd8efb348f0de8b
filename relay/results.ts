import { ToolError, type ErrorBody } from '../shared/errors.ts';
import { parseResult, type ToolResult } from '../shared/result.ts';

/** The JSON object of a result that came over the link. An error result is thrown. */
export function valueOf<Value extends object>(result: ToolResult): Value {
  const value = parseResult<Value>(result);
  if (!('error' in value)) return value;
  const { code, message, hint } = value.error;
  throw new ToolError(code, message, hint);
}

export function errorOf(result: ToolResult): ErrorBody | undefined {
  return result.isError && parseResult<never>(result).error;
}
