import { errorBody, ToolError, type ErrorBody } from './errors.ts';

type TextBlock = { type: 'text'; text: string };
export type ImageBlock = { type: 'image'; data: string; mimeType: string };

/** An MCP tool result. The first block is one compact JSON object. */
export type ToolResult = { content: [TextBlock, ...ImageBlock[]]; isError?: true };

export function jsonResult(value: object, images: ImageBlock[] = []): ToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }, ...images] };
}

export function errorResult(error: unknown): ToolResult {
  return { ...jsonResult({ error: errorBody(error) }), isError: true };
}

/** The JSON object of a result. It is taken on trust to be the `Value` that its request returns. */
export function parseResult<Value>({ content }: ToolResult): Value | { error: ErrorBody } {
  return JSON.parse(content[0].text) as Value | { error: ErrorBody };
}

/** The JSON object of a result. An error result is thrown. */
export function valueOf<Value extends object>(result: ToolResult): Value {
  const value = parseResult<Value>(result);
  if (!('error' in value)) return value;
  const { code, message, hint } = value.error;
  throw new ToolError(code, message, hint);
}

export function errorOf(result: ToolResult): ErrorBody | undefined {
  return result.isError && parseResult<never>(result).error;
}
