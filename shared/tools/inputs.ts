import { z } from 'zod';

const MAX_BATCH = 10;
const MAX_DRAFT_CHARS = 1_000_000;

const text = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().max(2000).optional().describe(description);
const id = z.string().min(1).max(1000);
const ids = z.array(id).min(1).max(MAX_BATCH);
const offset = z.int().min(0).default(0);
const length = z.int().min(1).optional();

const account = text('An address; default all');
const refresh = z.boolean().default(false).describe('Poll the webmail first');
const messageId = id.describe('A message id, or a <Message-ID>');
const includeQuoted = z.boolean().default(false).describe('Keep quoted tails and signatures');

export const searchInput = z.strictObject({
  query: text('Gmail syntax'),
  account,
  from: text('Name, address, domain or me'),
  to: text('As from'),
  subject: text('Plain text'),
  folder: text('Path or role'),
  after: text('Date, inclusive'),
  before: text('Date, exclusive'),
  is_unread: z.boolean().optional(),
  is_pinned: z.boolean().optional(),
  has_attachment: z.boolean().optional(),
  group: z.enum(['thread', 'message']).default('thread').describe('One row for each'),
  sort: z
    .enum(['relevance', 'newest', 'oldest'])
    .optional()
    .describe('Default: relevance with words, else newest'),
  limit: z.int().min(0).max(100).default(25),
  cursor: z.string().max(20_000).optional().describe('next_cursor of the same search'),
  count_by: z.enum(['sender', 'domain', 'folder', 'month']).optional().describe('Adds the 50 largest counts'),
});
export type SearchArgs = z.output<typeof searchInput>;

export const messageMetadataInput = z.strictObject({ message_id: messageId, refresh });

export const messageInput = z.strictObject({
  ...messageMetadataInput.shape,
  include_quoted: includeQuoted,
  body_offset: offset.describe('In code points of the cleaned body'),
  max_body_chars: length.describe('No cap by default'),
});

export const threadMetadataInput = z.strictObject({
  message_id: id.optional().describe('A message or thread id'),
  thread_id: id.optional().describe('A thread or message id'),
  message_ids: ids.optional().describe('A batch of either'),
  max_messages: z.int().min(1).max(100).default(20).describe('The newest are kept'),
  before_message_id: id.optional().describe('Only messages older than this one'),
});

export const threadInput = z.strictObject({
  ...threadMetadataInput.shape,
  include_quoted: includeQuoted,
  max_body_chars: length.describe('For each message; no cap by default'),
});

export const attachmentInput = z.strictObject({
  attachment_ids: ids,
  format: z.enum(['auto', 'base64']).default('auto').describe('base64 takes a single id'),
  offset: offset.describe('In code points'),
  max_chars: length.describe('No cap by default; 500,000 for base64'),
});

export const draftInput = z.strictObject({
  message_id: messageId,
  body: z.string().max(MAX_DRAFT_CHARS).describe('The new text, without the quote'),
  body_format: z.enum(['plain', 'html']).default('plain'),
  reply_all: z.boolean().default(false),
  save: z.boolean().default(false).describe("Put it in the mailbox's drafts"),
});

export const foldersInput = z.strictObject({ account, refresh });
