import type { MessageRef, OutgoingDraft } from './model.ts';

/**
 * Every change that can be made to a mailbox. Each provider implements them and tools call them, handing `Context`
 * through unopened. A write is sent once, and never repeated blindly.
 */
export interface MailWrites<Context> {
  /** Saves a reply in the thread of `source`. */
  saveDraft(source: MessageRef, draft: OutgoingDraft, context: Context): Promise<{ webUrl: string | null }>;
}
