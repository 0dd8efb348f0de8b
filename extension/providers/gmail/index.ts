/** Gmail, through the requests that its own page makes. See docs/providers/gmail.md. */
import type { MessageRef } from '../../mail/model.ts';
import type { MailSource, Provider, SourceContext } from '../provider.ts';
import { details, THREADS_PER_REQUEST } from './details.ts';
import { Downloads } from './downloads.ts';
import { saveDraft } from './draft.ts';
import { handleOf } from './messages.ts';
import { selfCheck } from './self-check.ts';
import { backfill, type GmailStep } from './sync/backfill.ts';
import { readCheckpoint, type GmailCheckpoint } from './sync/checkpoint.ts';
import { poll } from './sync/poll.ts';
import { sweep } from './sync/sweep.ts';
import { DOWNLOAD_ORIGIN, ORIGIN } from './transport/requests.ts';
import { Sessions } from './transport/sessions.ts';
import { Visit } from './transport/visit.ts';

/** `authuser` finds the account whatever its slot. */
const webmailUrl = (address: string): string => `${ORIGIN}/mail/u/?authuser=${encodeURIComponent(address)}`;

function openMailbox(sessions: Sessions, address: string): MailSource {
  const downloads = new Downloads();

  const visiting = <Result>(
    context: SourceContext,
    work: (visit: Visit) => Promise<Result>,
  ): Promise<Result> => Visit.run(sessions, address, context, work);

  const step =
    <Rest extends unknown[]>(
      take: (visit: Visit, checkpoint: GmailCheckpoint, ...rest: Rest) => Promise<GmailStep>,
    ) =>
    async (stored: unknown, context: SourceContext, ...rest: Rest): Promise<GmailStep> => {
      const checkpoint = readCheckpoint(stored);
      // What downloads do must outlast the background, and the checkpoint is all that a provider can store.
      downloads.markRead ||= checkpoint.downloadsMarkRead;
      const taken = await visiting(context, (visit) => take(visit, checkpoint, ...rest));
      return { ...taken, checkpoint: { ...taken.checkpoint, downloadsMarkRead: downloads.markRead } };
    };

  const webUrl = (message: MessageRef): string =>
    `${webmailUrl(address)}#all/${handleOf(message).threadHexId}`;

  return {
    unknownFields: {
      always: ['sent_at', 'size'],
      incomplete: ['subject', 'to', 'cc', 'bcc', 'reply_to', 'rfc_message_id', 'references'],
    },
    marksBulk: true,
    // A thread comes whole, however few of its messages are asked for.
    detailBatch: { threads: THREADS_PER_REQUEST, messages: 500 },
    backfill: step(backfill),
    poll: step(poll),
    sweep: step(sweep),
    details: (refs, withContent, context) => visiting(context, (visit) => details(visit, refs, withContent)),
    wholeContent: (message, context) => visiting(context, (visit) => downloads.wholeContent(visit, message)),
    attachment: (message, locator, context) =>
      visiting(context, (visit) => downloads.attachment(visit, message, locator)),
    async saveDraft(source, draft, context) {
      await visiting(context, (visit) => saveDraft(visit, source, draft));
      return { webUrl: webUrl(source) };
    },
    webUrl,
    selfCheck: (context) => selfCheck(context, (work) => visiting(context, work), downloads.markRead),
  };
}

export function createGmailProvider(): Provider {
  const sessions = new Sessions();
  return {
    kind: 'gmail',
    name: 'Gmail',
    vendor: 'Google',
    hosts: [ORIGIN, DOWNLOAD_ORIGIN].map((origin) => new URL(origin).host),
    signInPages: [{ label: 'Gmail', url: `${ORIGIN}/` }],
    defaultPace: { concurrency: 1, gapMs: 2000, megabytesPerDay: 500, pollSeconds: 60, sweepMinutes: 1440 },
    paceWarning:
      'Gmail has locked accounts for an hour after about 500 requests in a minute. The defaults stay far below that.',
    capabilities: { listsFullHeaders: false },
    webmailUrl,
    async discover(http) {
      const accounts = await sessions.accounts({ http, mayFetchBodies: false, now: Date.now });
      return accounts.map(({ address, name }) => ({ address, name }));
    },
    open: (address) => openMailbox(sessions, address.toLowerCase()),
  };
}
