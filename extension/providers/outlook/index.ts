import type { MailSource, Provider, SourceContext } from '../provider.ts';
import { Accounts } from './accounts.ts';
import { backfill, type WaitingPages } from './backfill.ts';
import { readCheckpoint } from './checkpoint.ts';
import { Client } from './client.ts';
import { CONTENT_BATCH } from './items.ts';
import { Ledger } from './ledger.ts';
import { attachment, details, saveDraft, webUrl, wholeContent } from './on-demand.ts';
import { poll, sweep } from './rounds.ts';
import { selfCheck } from './self-check.ts';
import type { OutlookSessions } from './sessions.ts';

export { OutlookSessions } from './sessions.ts';

/** Two requests, which is what the usual pace lets run at once. */
const DETAIL_BATCH = 2 * CONTENT_BATCH;

/** Outlook on the web, for work and personal accounts. docs/providers/outlook.md describes the protocol. */
export function createOutlookProvider(sessions: OutlookSessions): Provider {
  const accounts = new Accounts(sessions);
  return {
    kind: 'outlook',
    discover: (http) => accounts.discover(http),
    open: (address) => openSource(new Client(accounts, address.toLowerCase())),
  };
}

function openSource(client: Client): MailSource {
  const waiting: WaitingPages = new Map();
  const ledger = (stored: unknown, context: SourceContext): Ledger =>
    new Ledger(client, readCheckpoint(stored), context);
  return {
    get unknownFields() {
      return { always: client.droppedFields(), incomplete: [] };
    },
    detailBatch: { threads: DETAIL_BATCH, messages: DETAIL_BATCH },
    backfill: (stored, context) => backfill(ledger(stored, context), waiting),
    poll: (stored, context) => poll(ledger(stored, context), waiting),
    sweep: (stored, context) => sweep(ledger(stored, context)),
    details: (refs, withContent, context) => details(client, refs, withContent, context),
    wholeContent: (message, context) => wholeContent(client, message.remoteId, context),
    attachment: (message, locator, context) => attachment(client, message.remoteId, locator, context),
    saveDraft: (source, draft, context) => saveDraft(client, source.remoteId, draft, context),
    webUrl: (message) => webUrl(message.remoteId, message.handle),
    selfCheck: (context) => selfCheck(client, context),
  };
}
