import { z } from 'zod';
import { shrinkDraft } from './fit/draft.ts';
import * as inputs from './inputs.ts';
import type { DraftResult } from './results.ts';
import { defineTool, returns } from './tool.ts';

const MAX_DRAFT_CHARS = 1_000_000;

/** The tools that can change something. */
export const WRITING_TOOLS = {
  draft_reply: defineTool({
    title: 'Draft a reply',
    description:
      'Composes a threaded reply with recipients, subject and the quoted source. It never sends. By default it only returns the draft and changes nothing; save puts it in the mailbox, where the person has allowed that.',
    access: 'full',
    input: z.strictObject({
      message_id: inputs.messageId,
      body: z.string().max(MAX_DRAFT_CHARS).describe('The new text, without the quote'),
      body_format: z.enum(['plain', 'html']).default('plain'),
      reply_all: z.boolean().default(false),
      save: z.boolean().default(false).describe("Put it in the mailbox's drafts"),
      view: inputs.view,
    }),
    effect: {
      kind: 'write mailbox',
      destructive: false,
      when: ({ save }) => save,
      unsure: {
        thing: 'the draft',
        done: 'saved',
        advice: 'look in Drafts before saving again',
        relayAdvice: 'look in the Drafts folder before saving it again',
      },
    },
    result: returns<DraftResult>(),
    shrink: shrinkDraft,
    routing: { by: 'id', arguments: ['message_id'] },
    log: { deed: 'drafted a reply', withheld: ['body'] },
  }),
};
