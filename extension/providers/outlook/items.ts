import type { RemoteMessage } from '../../mail/model.ts';
import { ProviderError } from '../errors.ts';
import type { SourceContext } from '../provider.ts';
import type { Client } from './client.ts';
import type { Dialect } from './dialect.ts';
import { isRefusal, Refusal } from './faults.ts';
import { toMessage, type Site } from './message.ts';
import { CONTENT_PROPERTIES, HEADER_PROPERTIES } from './properties.ts';
import { readItems } from './replies.ts';
import { getItem } from './requests.ts';
import { PERSONAL_ORIGIN, type Session } from './sessions.ts';
import { CURRENT_VERSION } from './transport.ts';

const HEADER_BATCH = 50;
export const CONTENT_BATCH = 40;
/** What the page asks for. */
const USUAL_BODY_SIZE = 2_097_152;

export type Fetched = RemoteMessage | 'gone' | 'unreadable';

export const siteOf = (session: Session): Site =>
  session.base.startsWith(PERSONAL_ORIGIN) ? 'personal' : 'work';

export const bodyShape = (size: number): Record<string, unknown> => ({
  BodyType: 'Best',
  MaximumBodySize: size,
});

/** What GetItem says of each id. */
export async function fetchItems(
  client: Client,
  ids: string[],
  withContent: boolean,
  context: SourceContext,
): Promise<Map<string, Fetched>> {
  const options = withContent ? bodyShape(USUAL_BODY_SIZE) : undefined;
  const fetched = new Map<string, Fetched>();

  const ask = async (batch: string[]): Promise<void> => {
    const { results, session, dialect } = await client.ask(
      {
        action: 'GetItem',
        properties: withContent ? CONTENT_PROPERTIES : HEADER_PROPERTIES,
        body: (names) => getItem(names, batch, options),
        probe: (names) => getItem(names, batch.slice(0, 1), options),
        read: readItems,
      },
      context,
    );
    // Results are matched to ids by position, so with one missing a "not found" could hit the wrong message.
    if (results.length !== batch.length) {
      throw new ProviderError(
        'protocol',
        `GetItem reply: ${results.length} results for ${batch.length} ids.`,
      );
    }
    for (const [index, id] of batch.entries()) {
      const result = results[index];
      if (!result || result instanceof Refusal) {
        fetched.set(id, result?.reason === 'gone' ? 'gone' : 'unreadable');
        continue;
      }
      const message = toMessage(result.Items[0], siteOf(session), withContent);
      if (message) allowFor(dialect, message, id);
      fetched.set(id, message ?? 'unreadable');
    }
  };

  /** Halves a batch that cannot be answered, until the item at fault stands alone and has failed twice. */
  const askOrHalve = async (batch: string[], isLastTry = false): Promise<void> => {
    try {
      await ask(batch);
    } catch (error) {
      const isTooLarge = error instanceof ProviderError && error.fault === 'too_large';
      if (!isTooLarge && !isRefusal(error, 'cut_off')) throw error;
      if (batch.length > 1)
        for (const half of inBatches(batch, Math.ceil(batch.length / 2))) await askOrHalve(half);
      else if (!isLastTry) await askOrHalve(batch, true);
      else for (const id of batch) fetched.set(id, 'unreadable');
    }
  };

  await client.map(inBatches([...new Set(ids)], withContent ? CONTENT_BATCH : HEADER_BATCH), askOrHalve);
  return fetched;
}

function allowFor(dialect: Dialect, message: RemoteMessage, askedId: string): void {
  // The older version may answer with an id that does not survive a move.
  if (dialect.version !== CURRENT_VERSION) message.remoteId = askedId;
  // A list that could not be asked for is unknown, not empty.
  for (const { field } of dialect.dropped) {
    if (field === 'reply_to') message.headers.replyTo = null;
    else if (field === 'bcc' || field === 'references') message.headers[field] = null;
  }
}

export function inBatches<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}
