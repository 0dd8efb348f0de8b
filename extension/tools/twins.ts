/** A Message-ID is the sender's word, so several messages can have the same. */
import { hash53, parseId } from '../../shared/ids.ts';
import { Flag } from '../store/flags.ts';
import type { HeaderView } from '../store/views.ts';
import { idsOf } from './format.ts';
import type { Mailbox } from './mailbox.ts';

/** The ids of the visible messages, in all accounts, that have this Message-ID. None for any other kind of id. */
export async function twinsOf(mailboxes: Mailbox<HeaderView>[], id: string | undefined): Promise<string[]> {
  const parsed = parseId(id ?? '');
  if (parsed?.kind !== 'rfc') return [];
  const hash = hash53(parsed.rfcMessageId);
  const idsIn = async (view: HeaderView): Promise<string[]> => {
    const { columns } = view;
    const first = columns.keyOfRfcId(hash);
    if (first === undefined) return [];
    const hashes = await columns.load('rfcHash');
    const ids: string[] = [];
    for (let key = first; key >= 0; key = hashes.indexOf(hash, key + 1))
      if (columns.has(key, Flag.visible)) ids.push(idsOf(view, key).id);
    return ids;
  };
  // An account that cannot be read must not spoil another's answer.
  const found = await Promise.allSettled(mailboxes.map((mailbox) => mailbox.read(({ view }) => idsIn(view))));
  return found.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
}
