export { INSTRUCTIONS, TOOLS, type ArgsOf, type ToolCall, type ToolName } from './definitions.ts';
export type { SearchArgs } from './inputs.ts';
export { listTools } from './listing.ts';
export { parseCall, savesDraft } from './parse-call.ts';
