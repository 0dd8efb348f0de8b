/** A message's MIME source, which has what Outlook's own properties leave out. */
import PostalMime, { type Attachment, type Email } from 'postal-mime';
import { fromBase64 } from '../../../shared/base64.ts';
import { ProviderError } from '../errors.ts';
import type { SourceContext } from '../provider.ts';
import type { OutlookClient } from './client.ts';
import { Refusal } from './faults.ts';
import { ANY_PROPERTY } from './properties.ts';
import { only, readMime } from './replies.ts';
import { getItem, type Body } from './requests.ts';

/** One result for each id. */
export async function fetchSources(
  client: OutlookClient,
  ids: string[],
  context: SourceContext,
): Promise<(Uint8Array | Refusal)[]> {
  const body = (names: string[]): Body => getItem(names, ids, { IncludeMimeContent: true });
  const query = { action: 'GetItem', properties: ANY_PROPERTY, body, read: readMime } as const;
  const { results } = await client.ask(query, context);
  if (results.length !== ids.length) {
    only(results);
    throw new ProviderError('protocol', `GetItem reply: ${results.length} results for ${ids.length} ids.`);
  }
  return results.map((result) =>
    result instanceof Refusal ? result : decode('GetItem', result.Items[0].MimeContent.Value),
  );
}

export const fetchSource = async (
  client: OutlookClient,
  id: string,
  context: SourceContext,
): Promise<Uint8Array> => only(await fetchSources(client, [id], context));

export const parseSource = (source: Uint8Array): Promise<Email> =>
  PostalMime.parse(source, { forceRfc822Attachments: true }).catch(() => {
    throw new ProviderError('protocol', 'The source of this message cannot be read.');
  });

export const bytesOf = ({ content }: Attachment): Uint8Array =>
  typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content);

export function decode(action: string, base64: string): Uint8Array {
  try {
    return fromBase64(base64);
  } catch {
    throw new ProviderError('protocol', `${action} reply: the content is not base64.`);
  }
}
