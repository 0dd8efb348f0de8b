import type {
  CompactAttachment,
  CompactHeaders,
  ListedAttachment,
  MessageFlag,
} from '../../../shared/tools/results.ts';
import { formatAddress } from '../../mail/address.ts';
import type { Address } from '../../mail/model.ts';
import { Flag } from '../../store/flags.ts';
import type { ContentView, HeaderRow, HeaderView } from '../../store/views.ts';
import { formatTime, idsOf, unlessEmpty } from '../format.ts';

const SIGNATURE_TYPE = /^application\/(?:x-)?(?:pgp|pkcs7)-signature/i;
const SIGNATURE_NAME = /^(?:(?:openpgp_)?signature(?:\.asc)?|smime\.p7s)$/i;

/** The detached signature of a signed mail, which nobody thinks of as a file. */
const isSignature = ({ filename, content_type }: ListedAttachment): boolean =>
  SIGNATURE_NAME.test(filename) || (SIGNATURE_TYPE.test(content_type) && !/\.\w+\.\w+$/.test(filename));

/** Gives a message's flags. `files` is undefined where there are none, or content is out of reach. */
export type FlagFinder = (key: number, files?: ListedAttachment[]) => MessageFlag[];

export async function flagFinder(view: HeaderView | ContentView): Promise<FlagFinder> {
  const { columns } = view;
  const isAnswered = await view.answered();
  return (key, files = []) => {
    const isOnlySigned = files.some(isSignature) && files.every((file) => file.inline || isSignature(file));
    const holds: Record<MessageFlag, boolean> = {
      unread: !columns.has(key, Flag.seen),
      starred: columns.has(key, Flag.flagged),
      answered: isAnswered(key),
      draft: columns.has(key, Flag.draft),
      attachment: columns.has(key, Flag.hasAttachment) && !isOnlySigned,
      bulk: columns.has(key, Flag.bulk),
      invite: 'contents' in view && columns.has(key, Flag.invite),
    };
    return (Object.keys(holds) as MessageFlag[]).filter((flag) => holds[flag]);
  };
}

/** A file's type is told only where its name does not tell it. */
export function compactAttachments(files: ListedAttachment[] = []): CompactAttachment[] | undefined {
  return unlessEmpty(
    files
      .filter((file) => !isSignature(file))
      .map(({ attachment_id, filename, content_type, size, inline }) => ({
        attachment_id,
        filename,
        content_type: /\.\w{1,5}$/.test(filename) ? undefined : content_type,
        size: size ?? undefined,
        inline: inline || undefined,
      })),
  );
}

/** What every compact row and message begins with. `name` writes a person. */
export function compactHeaders(
  view: HeaderView,
  { key, headers }: HeaderRow,
  flags: MessageFlag[],
  name: (person: Address) => string = formatAddress,
): Pick<CompactHeaders, 'id' | 'from' | 'received_at' | 'flags'> {
  return {
    id: idsOf(view, key).id,
    from: headers.from && name(headers.from),
    received_at: formatTime(view.columns.receivedAt[key] ?? 0),
    flags,
  };
}

export const isAddress = ({ email }: Address, address: string | undefined): boolean =>
  email.toLowerCase() === address?.toLowerCase();

/** Undefined unless a reply would go to someone other than the sender. */
export function tellingReplyTo({ headers: { replyTo, from } }: HeaderRow): Address[] | undefined {
  return replyTo?.some((person) => !isAddress(person, from?.email)) ? replyTo : undefined;
}
