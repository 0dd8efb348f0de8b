/** The headers with which a mail arrived. Outlook has no other property that is sure to hold List-Id. */
import { listHeadersIn } from '../../mail/bulk.ts';
import type { ListHeaders } from '../../mail/model.ts';
import type { SourceContext } from '../provider.ts';
import type { OutlookAnswer, OutlookClient, OutlookQuery } from './client.ts';
import { isRefusal, Refusal } from './faults.ts';
import { TRANSPORT_HEADERS } from './properties.ts';
import type { Item } from './replies.ts';

/** Mail that passed no transport, such as the person's own, has none. Undefined if the reply was not understood. */
export function listHeadersOf({ ExtendedProperty: properties }: Item): ListHeaders | undefined {
  if (properties === false) return undefined;
  const found = properties?.find(
    ({ ExtendedFieldURI: { PropertyTag } }) => Number(PropertyTag) === Number(TRANSPORT_HEADERS),
  );
  return listHeadersIn(found?.Value ?? '');
}

const hasItem = ({ results }: OutlookAnswer<unknown>): boolean =>
  results.some((result) => !(result instanceof Refusal));

/**
 * Asks for them beside the query's properties. If the server refuses that, answers without them, and refuses them
 * once more, they are not asked for again.
 */
export async function askWithTransportHeaders<T>(
  client: OutlookClient,
  query: OutlookQuery<T>,
  context: SourceContext,
): Promise<OutlookAnswer<T> & { hasHeaders?: true }> {
  if (client.givesTransportHeaders === false) return client.ask(query, context);
  const fuller: OutlookQuery<T> = {
    ...query,
    body: (names) => query.body([...names, TRANSPORT_HEADERS]),
    probe: query.probe ?? query.body,
  };
  const isUnproven = client.givesTransportHeaders === null;
  /** Null for a refusal that the property may have caused. */
  const attempt = async (): Promise<(OutlookAnswer<T> & { hasHeaders: true }) | null> => {
    try {
      const answer = await client.ask(fuller, context);
      if (hasItem(answer)) client.givesTransportHeaders = true;
      return answer.results.every((result) => isRefusal(result, 'other'))
        ? null
        : { ...answer, hasHeaders: true };
    } catch (error) {
      if (isRefusal(error, 'bad_request', 'other')) return null;
      if (isUnproven && isRefusal(error, 'crashed', 'plain_500', 'cut_off')) return null;
      throw error;
    }
  };
  const first = await attempt();
  if (first) return first;
  const plain = await client.ask(query, context);
  if (!hasItem(plain)) return plain;
  const second = await attempt();
  if (!second) client.givesTransportHeaders = false;
  return second ?? plain;
}
