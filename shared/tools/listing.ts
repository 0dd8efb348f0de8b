import { z } from 'zod';
import type { Mode } from '../account.ts';
import { definitionOf, toolNames, type ToolName } from './definitions.ts';
import { annotationsOf, type ToolAnnotations } from './effects.ts';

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
  _meta?: Record<string, number>;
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

/** The entries of `tools/list`, in a fixed order. */
export function listTools(access: Mode): ListedTool[] {
  return toolNames(access).map((name) => {
    const { title, description, longResults } = definitionOf(name);
    const annotations = annotationsOf(name);
    const meta = longResults && { _meta: { 'anthropic/maxResultSizeChars': 500_000 } };
    return { name, title, description, inputSchema: inputSchemaOf(name), annotations, ...meta };
  });
}
