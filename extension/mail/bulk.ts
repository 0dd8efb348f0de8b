/** Tells newsletters, lists and robots from people, by headers alone. */
import type { Headers, ListHeaders } from './model.ts';
import { unsubscribeTargets } from './unsubscribe.ts';

/** RFC 2919's limit. */
const LONGEST_LIST_ID = 255;
/** The part before the `@` of an address that nobody reads or writes from. */
const ROBOT =
  /(?:^|[-._+])(?:no[-._]?reply|do[-._]?not[-._]?reply|ne[-._]?pas[-._]?repondre)(?![a-z])|^(?:mailer-daemon|bounces?|notifications?|newsletters?|alerts?)(?:$|[-+])/i;
/** Google Calendar sends a person's invitations in their name, and calls them automatic. */
const ON_BEHALF = /calendar-notification@google\.com/i;

export function listIdOf(header: string | null | undefined): string | undefined {
  const id = (/<([^<>]*)>[^<>]*$/.exec(header ?? '')?.[1] ?? header ?? '').trim().toLowerCase();
  return /^[!-~]+$/.test(id) && id.length <= LONGEST_LIST_ID ? id : undefined;
}

/** `block` is a mail's source up to its first empty line. */
export function listHeadersIn(block: string): ListHeaders {
  const header = (name: string): string | undefined =>
    new RegExp(`^${name}:(.*(?:\\r?\\n[ \\t].*)*)`, 'im').exec(block)?.[1]?.trim();
  const ways = header('List-Unsubscribe');
  // A long target may be folded.
  const targets = unsubscribeTargets(ways?.replace(/\s/g, '').match(/(?<=<)[^<>]+(?=>)|^[^<>]+$/g) ?? []);
  const isAutomatic =
    (ways ?? header('List-Post') ?? header('Mailing-List')) !== undefined ||
    /^(?:bulk|list|junk|auto_reply)\b/i.test(header('Precedence') ?? '') ||
    (/^auto-/i.test(header('Auto-Submitted') ?? '') && !ON_BEHALF.test(header('Sender') ?? ''));
  return {
    listId: listIdOf(header('List-Id')),
    unsubscribe: targets.length > 0 ? targets : undefined,
    automatic: isAutomatic || undefined,
  };
}

/** The headers, with the list headers of `source` in place of their own. */
export function withListHeaders(headers: Headers, source: ListHeaders = {}): Headers {
  const { listId, unsubscribe, automatic } = source;
  return { ...headers, listId, unsubscribe, automatic };
}

export function looksBulk({ from, listId, automatic }: ListHeaders & Pick<Headers, 'from'>): boolean {
  return listId !== undefined || automatic === true || ROBOT.test(from?.email.split('@', 1)[0] ?? '');
}
