export {
  definitionOf,
  INSTRUCTIONS,
  isToolName,
  type AnyTool,
  type ArgsOf,
  type DefinitionOf,
  type ResultOf,
  type ToolCall,
  type ToolName,
} from './definitions.ts';
export { lostWriteError, mayWrite, unsureHint, writes } from './effects.ts';
export { fitError, fitResult } from './fit/index.ts';
export type { ResultLimit } from './fit/room.ts';
export type { SearchArgs, ThreadArgs, View } from './inputs.ts';
export { listTools } from './listing.ts';
export { parseCall } from './parse-call.ts';
