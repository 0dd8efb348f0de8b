import { ToolError } from '../../shared/errors.ts';
import { parseId } from '../../shared/ids.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { valueOf } from '../../shared/result.ts';
import type { ResultOf } from '../../shared/tools/index.ts';
import { twinWarnings } from '../../shared/tools/twins.ts';
import { Denial, type Owner, type Owners } from './owners.ts';

/** The hub says so itself, since a browser could find the mail in an account that a stricter one answers for. */
export const notFound = (id: string): Denial =>
  new Denial(
    new ToolError(
      'not_found',
      `Nothing in the cache has the id ${JSON.stringify(id.slice(0, 200))}.`,
      'Ids come from the search tools. The mail may have been deleted, or not be synced yet.',
    ),
  );

/** An RFC Message-ID names no account, so each browser is asked for the id that does. Null if none has it. */
export async function resolveId(
  owners: Owners,
  id: string,
  refresh: boolean,
  request: ToolRequest,
  signal: AbortSignal,
): Promise<{ id: string; warnings: string[] } | null> {
  if (parseId(id)?.kind !== 'rfc') return { id, warnings: [] };
  const lookup = {
    ...request,
    tool: 'get_email_metadata' as const,
    args: { message_id: id, refresh },
    repeatable: true,
  };
  const found: { id: string; warnings: string[] }[] = [];
  let refusal: ToolError | null = null;
  for (const browser of owners.all) {
    try {
      const { message, warnings = [] } = valueOf<ResultOf<typeof lookup.tool>>(
        await browser.ask(lookup, signal),
      );
      if (owners.ofId(message.id) === browser)
        found.push({ id: message.id, warnings: ownsAll(owners, browser) ? warnings : [] });
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code !== 'not_found') refusal = error;
    }
  }
  const [taken] = found;
  if (taken)
    return {
      ...taken,
      warnings: [
        ...taken.warnings,
        ...twinWarnings(
          found.map((each) => each.id),
          taken.id,
        ),
      ],
    };
  // "Not found" would be untrue while a browser could not look.
  if (refusal) throw refusal;
  return null;
}

/** Otherwise its warnings could name mail that a stricter browser hides. */
const ownsAll = (owners: Owners, browser: Owner): boolean =>
  !(browser instanceof Denial) &&
  browser.accounts.every(({ address }) => owners.ofAccount(address) === browser);
