import { z } from 'zod';
import type { Mode } from '../account.ts';
import { definitionOf, toolNames, type ToolName } from './definitions.ts';
import { annotationsOf, type ToolAnnotations } from './effects.ts';
import type { View } from './inputs.ts';

export type ArgumentSchema = {
  type: 'string' | 'integer' | 'boolean' | 'array';
  description?: string;
  enum?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
};

type InputSchema = {
  type: 'object';
  properties: Record<string, ArgumentSchema>;
  required?: string[];
  additionalProperties: false;
};

export type ListedTool = {
  name: ToolName;
  title: string;
  description: string;
  inputSchema: InputSchema;
  annotations: ToolAnnotations;
  _meta: Record<string, number>;
};

const schemas = new Map<ToolName, InputSchema>();

export function inputSchemaOf(name: ToolName): InputSchema {
  let schema = schemas.get(name);
  if (!schema) {
    const generated: Record<string, unknown> = {
      ...z.toJSONSchema(definitionOf(name).input, { io: 'input' }),
    };
    // Some clients refuse a schema that names its dialect.
    delete generated.$schema;
    schemas.set(name, (schema = generated as InputSchema));
  }
  return schema;
}

/** Claude Code passes a result of up to so many characters on whole, if its tool asks for that. */
export const CLAUDE_CODE_RESULT_CHARS = 500_000;

/** The entries of `tools/list`, in a fixed order. `view` is the default in force. */
export function listTools(access: Mode, view: View = 'full'): ListedTool[] {
  return toolNames(access).map((name) => {
    const { title, description } = definitionOf(name);
    const schema = inputSchemaOf(name);
    const properties = { ...schema.properties };
    if (properties.view) properties.view = { ...properties.view, default: view };
    return {
      name,
      title,
      description,
      inputSchema: { ...schema, properties },
      annotations: annotationsOf(name),
      _meta: { 'anthropic/maxResultSizeChars': CLAUDE_CODE_RESULT_CHARS },
    };
  });
}
