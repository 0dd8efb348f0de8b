import type { RemoteMessage } from '../../mail/model.ts';
import { ProviderError } from '../errors.ts';
import type { SourceContext } from '../provider.ts';
import { ReplyShapeError } from '../reply-shape.ts';
import type { Client } from './client.ts';
import type { Dialect } from './dialect.ts';
import { isRefusal, Refusal } from './faults.ts';
import { toMessage, type Site } from './message.ts';
import { CONTENT_PROPERTIES, HEADER_PROPERTIES } from './properties.ts';
import { readEachItem } from './replies.ts';
import { getItem } from './requests.ts';
import { PERSONAL_ORIGIN, type Session } from './sessions.ts';
import { CURRENT_VERSION } from './transport.ts';

const HEADER_BATCH = 50;
export const CONTENT_BATCH = 40;
/** What the page asks for. */
const USUAL_BODY_SIZE = 2_097_152;
/** When every request fails, halving further would only multiply them. */
const MAX_FAILURES_WITHOUT_ANSWER = 4;

type Fetched = RemoteMessage | 'gone' | 'unreadable';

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
  const fetched = new Map<string, Fetched>(
    ids.filter((id) => client.spoilt.has(id)).map((id) => [id, 'unreadable']),
  );
  let hasAnswer = false;
  let failedAlone = 0;

  /** Halves a batch that cannot be answered, until the item at fault stands alone and has failed twice. */
  const ask = async (batch: string[], tries: 'first' | 'half' | 'last'): Promise<void> => {
    const [first = ''] = batch;
    let results: Map<string, Fetched | 'skipped'>;
    try {
      results = await askOnce(client, batch, withContent, context);
    } catch (error) {
      const isOfAnItem =
        (error instanceof ProviderError && error.fault === 'too_large') ||
        isRefusal(error, 'cut_off') ||
        (isRefusal(error, 'crashed', 'gone') &&
          (tries !== 'first' || client.strikes.lasts(`crash ${first}`)));
      if (!isOfAnItem) throw error;
      if (batch.length > 1) {
        for (const half of inBatches(batch, Math.ceil(batch.length / 2))) await ask(half, 'half');
      } else if (tries !== 'last') {
        await ask(batch, 'last');
      } else {
        fetched.set(first, 'unreadable');
        client.spoilt.add(first);
        if (++failedAlone >= MAX_FAILURES_WITHOUT_ANSWER && !hasAnswer) throw error;
      }
      return;
    }
    hasAnswer = true;
    if (tries === 'first') client.strikes.clear(`crash ${first}`);
    for (const [id, result] of results) fetched.set(id, result === 'skipped' ? 'unreadable' : result);
    const skipped = batch.filter((id) => results.get(id) === 'skipped');
    if (skipped.length > 0 && skipped.length < batch.length) await ask(skipped, 'half');
  };

  const open = [...new Set(ids)].filter((id) => !fetched.has(id));
  const batches = inBatches(open, withContent ? CONTENT_BATCH : HEADER_BATCH);
  await client.map(batches, (batch) => ask(batch, 'first'));
  for (const id of ids) client.spoilt.delete(id);
  return fetched;
}

async function askOnce(
  client: Client,
  batch: string[],
  withContent: boolean,
  context: SourceContext,
): Promise<Map<string, Fetched | 'skipped'>> {
  const [first = ''] = batch;
  const options = withContent ? bodyShape(USUAL_BODY_SIZE) : undefined;
  const { results, session, dialect } = await client.ask(
    {
      action: 'GetItem',
      properties: withContent ? CONTENT_PROPERTIES : HEADER_PROPERTIES,
      body: (names) => getItem(names, batch, options),
      probe: (names) => getItem(names, [first], options),
      read: readEachItem,
    },
    context,
  );
  const failure = results.find((result) => isRefusal(result, 'passing', 'odd'));
  const thrown = failure?.cause instanceof ReplyShapeError ? failure.cause : failure;
  // Results are matched to ids by position, so with one missing a "not found" could hit the wrong message.
  if (results.length !== batch.length) {
    throw (
      thrown ??
      new ProviderError('protocol', `GetItem reply: ${results.length} results for ${batch.length} ids.`)
    );
  }
  // With no item to show otherwise, the fault is taken for the server's at first.
  if (results.some((result) => !(result instanceof Refusal))) client.strikes.clear(first);
  else if (thrown && !client.strikes.lasts(first)) throw thrown;

  return new Map(
    batch.map((id, index): [string, Fetched | 'skipped'] => {
      const result = results[index];
      if (!result || result instanceof Refusal) {
        const reason = result?.reason;
        return [id, reason === 'gone' || reason === 'skipped' ? reason : 'unreadable'];
      }
      const message = toMessage(result.Items[0], siteOf(session), withContent);
      if (message) allowFor(dialect, message, id);
      return [id, message ?? 'unreadable'];
    }),
  );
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
