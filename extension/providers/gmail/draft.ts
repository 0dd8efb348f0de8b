/** Saves a reply draft: the one write. Its labels are all that keeps Gmail from sending it. */
import type { Address, MessageRef, OutgoingDraft } from '../../mail/model.ts';
import { ProviderError } from '../errors.ts';
import { DRAFTS } from './labels.ts';
import { handleOf } from './messages.ts';
import { parseChanges, type ChangesReply } from './replies/changes.ts';
import type { WireThread } from './replies/records.ts';
import { queryBefore } from './sync/windows.ts';
import { jsonOf } from './transport/failures.ts';
import { changesSince, sparse } from './transport/requests.ts';
import type { Visit } from './transport/visit.ts';

const DRAFT_LABELS = ['^all', '^r', '^r_bt'];
const OPERATION = 2;

/** These values become header lines at Gmail. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim();

function wireAddress({ name, email }: Address): unknown[] {
  if (!/^[^\s\p{Cc}<>,;@]+@[^\s\p{Cc}<>,;@]+$/u.test(email)) {
    throw new ProviderError(
      'protocol',
      'The draft was not saved: one of its addresses is not a mail address.',
    );
  }
  return oneLine(name) ? [1, email, oneLine(name)] : [1, email];
}

const wireAddresses = (list: Address[]): unknown[] | null => (list.length > 0 ? list.map(wireAddress) : null);

const random63Bits = (): bigint => (crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n) >> 1n;

function draftWrite(id: string, source: MessageRef, draft: OutgoingDraft, now: number): unknown {
  const message = sparse({
    0: id,
    1: sparse({ ...wireAddress(draft.from), 9: draft.from.email }),
    2: wireAddresses(draft.to),
    3: wireAddresses(draft.cc),
    6: now,
    7: oneLine(draft.subject),
    8: sparse({ 1: [[0, draft.html]], 6: 1 }),
    10: DRAFT_LABELS,
    15: draft.inReplyTo?.match(/<[^\s\p{Cc}<>]+>/u)?.[0],
    17: now,
    35: sparse({ 5: 0 }),
    36: sparse({ 3: 0 }),
    41: 0,
    42: [0, 0, 1, 0],
    51: `s:${random63Bits().toString(16).padStart(16, '0')}|#${id}|0`,
  });
  return [[[OPERATION, [handleOf(source).rowId, [null, [message, source.remoteId, 1, null, [now]]]]]]];
}

const holdsDraft = (thread: WireThread | null, id: string): boolean =>
  thread?.messages.some((message) => message.id === id && message.labels?.includes(DRAFTS)) ?? false;

/** Null when no clear answer came. */
async function writeOnce(visit: Visit, body: unknown): Promise<ChangesReply | null> {
  const reply = await visit.write(body);
  try {
    return reply && parseChanges(jsonOf('s', reply));
  } catch (error) {
    if (error instanceof ProviderError) return null;
    throw error;
  }
}

async function isListed(visit: Visit, id: string): Promise<boolean> {
  try {
    const { threads } = await visit.list({ query: queryBefore(null), size: 20 });
    return threads.some((thread) => holdsDraft(thread, id));
  } catch (error) {
    if (error instanceof ProviderError) return false;
    throw error;
  }
}

export async function saveDraft(visit: Visit, source: MessageRef, draft: OutgoingDraft): Promise<void> {
  const now = visit.context.now();
  const id = `msg-a:r${random63Bits()}`;
  const write = draftWrite(id, source, draft, now);
  // A read settles the token and the route, so that the write need not be the one to find out.
  const { syncVersion } = await visit.list({ query: queryBefore(null), size: 1 });
  await visit.confirmOwner();

  const reply = await writeOnce(visit, [null, write, changesSince(syncVersion), [now, 1, now, 0, 65], 2]);
  const status = reply?.acks.find(({ op }) => op === OPERATION)?.status ?? 0;
  if (status !== 0) throw new ProviderError('protocol', `Gmail refused the draft (status ${status}).`);
  // Status 0 does not prove that a write took effect.
  if (reply?.changes.some(({ thread }) => holdsDraft(thread, id)) || (await isListed(visit, id))) return;
  throw new ProviderError(
    'uncertain',
    'Gmail did not confirm the draft. Look in Drafts before saving it again.',
  );
}
