// As much of each model API as one agent program needs in order to call a tool and hand its result back.

export interface ToolUse {
  id: string;
  tool: string;
  args: object;
}

export interface Dialect {
  isTurn(url: string, body: any): boolean;
  /** The stream of a turn that calls a tool, or with null of one that ends the conversation. */
  events(use: ToolUse | null, body: any): { type?: string; [field: string]: unknown }[];
  lastResult(body: any): string;
}

const textOf = (content: any): string =>
  typeof content === 'string' ? content : content.map(({ text }: any) => text).join('\n');

export const anthropic: Dialect = {
  isTurn: (url, { tools }) => /^\/v1\/messages(\?|$)/.test(url) && tools?.length > 0,
  events: (use, { model }) => [
    {
      type: 'message_start',
      message: {
        id: `msg_${use?.id}`,
        type: 'message',
        role: 'assistant',
        model,
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: use
        ? { type: 'tool_use', id: use.id, name: `mcp__mailsill__${use.tool}`, input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: use
        ? { type: 'input_json_delta', partial_json: JSON.stringify(use.args) }
        : { type: 'text_delta', text: 'Done.' },
    },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: use ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 1 },
    },
    { type: 'message_stop' },
  ],
  lastResult: ({ messages }) =>
    textOf(
      messages.flatMap(({ content }: any) => content).findLast(({ type }: any) => type === 'tool_result')
        .content,
    ),
};

export const responses: Dialect = {
  isTurn: (url) => url.endsWith('/responses'),
  events: (use) => [
    { type: 'response.created', response: { id: 'response' } },
    {
      type: 'response.output_item.done',
      item: use
        ? {
            type: 'function_call',
            call_id: use.id,
            namespace: 'mcp__mailsill',
            name: use.tool,
            arguments: JSON.stringify(use.args),
          }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
    },
    // Without a count of tokens, Codex would estimate one, and soon sum the conversation up.
    {
      type: 'response.completed',
      response: { id: 'response', usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ],
  lastResult: ({ input }) =>
    textOf(input.findLast(({ type }: any) => type === 'function_call_output').output),
};

export const gemini: Dialect = {
  isTurn: (url) => url.includes(':streamGenerateContent'),
  events(use) {
    // The program adds this argument to every tool's schema, so models send it.
    const args = { ...use?.args, wait_for_previous: true };
    const part = use ? { functionCall: { name: `mcp_mailsill_${use.tool}`, args } } : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
  lastResult({ contents }) {
    const parts = contents.flatMap(({ parts }: any) => parts);
    const { response } = parts.findLast((part: any) => part.functionResponse).functionResponse;
    return response.output ?? JSON.stringify(response);
  },
};
