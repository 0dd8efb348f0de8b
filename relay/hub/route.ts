import { ToolError } from '../../shared/errors.ts';
import { parseId } from '../../shared/ids.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { type ToolResult, valueOf } from '../../shared/result.ts';
import { definitionOf, parseCall, type AnyTool, type ResultOf } from '../../shared/tools/index.ts';
import { changed } from '../tool-request.ts';
import type { Browser } from './browser.ts';
import { joinAccounts } from './join-accounts.ts';
import { joinBatch, type BatchTarget } from './join-batch.ts';
import { type Owner, Owners, Denial } from './owners.ts';

/** What a call names, according to its tool's definition. */
interface CallSubject {
  routing: AnyTool['routing'];
  args: Record<string, unknown>;
  account: string | undefined;
  /** The argument that holds the ids, if the call has any. */
  idArgument: string | undefined;
  ids: string[];
}

function subjectOf(request: ToolRequest): CallSubject {
  const call = parseCall(request.tool, request.args, request.access);
  const { routing } = definitionOf(call.tool);
  const args: Record<string, unknown> = call.args;
  const idArguments = routing.by === 'id' ? routing.arguments.concat(routing.batch?.argument ?? []) : [];
  const idArgument = idArguments.find((name) => args[name] !== undefined);
  return {
    routing,
    args,
    account: typeof args.account === 'string' ? args.account : undefined,
    idArgument,
    ids: idArgument ? [...new Set([args[idArgument]].flat().map(String))] : [],
  };
}

/** The parts of a result are joined whole, and the relay that asked makes it fit. */
const unlimited = (request: ToolRequest): ToolRequest => ({ ...request, limit: undefined });

/** Whether these browsers hold every account that the call names, by its address or in an id. */
export function holdsAllNamed(browsers: Browser[], request: ToolRequest): boolean {
  const owners = new Owners(browsers);
  const { account, ids } = subjectOf(request);
  return account ? owners.ofAccount(account) !== undefined : ids.every((id) => owners.ofId(id));
}

/** Gives a call to the browser that it concerns. With one browser, neither call nor result is parsed. */
export async function route(
  browsers: Browser[],
  request: ToolRequest,
  signal: AbortSignal,
): Promise<ToolResult> {
  const owners = new Owners(browsers, { writes: !request.repeatable });
  const [first = browsers[0], second] = owners.all;
  if (!first) throw new Error('There is no browser to route to.');
  if (!second) return first.ask(request, signal);

  const { routing, args, account, idArgument, ids } = subjectOf(request);
  if (routing.by === 'id' && idArgument) {
    const isBatch = routing.batch?.argument === idArgument;
    const ask = (browser: Owner, value: string | string[]): Promise<ToolResult> =>
      browser.ask(changed(isBatch ? unlimited(request) : request, { [idArgument]: value }), signal);
    const targets = await Promise.all(
      ids.map(async (requested): Promise<BatchTarget> => {
        const id = await resolveId(owners, requested, args.refresh === true, request, signal);
        if (id === null) return { requested, id: requested, browser: notFound(requested) };
        // Any browser can say what is wrong with an id that none holds.
        return { requested, id, browser: owners.ofId(id) ?? browsers[0] ?? first };
      }),
    );
    if (routing.batch && isBatch) return joinBatch(routing.batch, targets, ask);
    const [only] = targets;
    if (only) return ask(only.browser, only.id);
  }

  const choices = `The accounts are ${owners.addresses.join(', ')}.`;
  if (account) {
    const owner = owners.ofAccount(account);
    if (!owner) throw new ToolError('not_found', `No linked browser holds the account ${account}.`, choices);
    return owner.ask(request, signal);
  }
  if (routing.by === 'all accounts') return joinAccounts(routing, owners, unlimited(request), signal);
  const { reason, hint } =
    routing.by === 'one account' ? routing : { reason: 'the call holds no id', hint: 'Name the account.' };
  throw new ToolError(
    'invalid_input',
    `Several browsers are linked, and ${reason}: \`account\` is needed. ${choices}`,
    hint,
  );
}

/** The hub says so itself, since a browser could find the mail in an account that a stricter one answers for. */
const notFound = (id: string): Denial =>
  new Denial(
    new ToolError(
      'not_found',
      `Nothing in the cache has the id ${JSON.stringify(id.slice(0, 200))}.`,
      'Ids come from the search tools. The mail may have been deleted, or not be synced yet.',
    ),
  );

/** An RFC Message-ID names no account, so each browser is asked for the id that does. Null if none has it. */
async function resolveId(
  owners: Owners,
  id: string,
  refresh: boolean,
  request: ToolRequest,
  signal: AbortSignal,
): Promise<string | null> {
  if (parseId(id)?.kind !== 'rfc') return id;
  const lookup = {
    ...request,
    tool: 'get_email_metadata' as const,
    args: { message_id: id, refresh },
    repeatable: true,
  };
  let refusal: ToolError | null = null;
  for (const browser of owners.all) {
    try {
      const found = valueOf<ResultOf<typeof lookup.tool>>(await browser.ask(lookup, signal)).message.id;
      if (owners.ofId(found) === browser) return found;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code !== 'not_found') refusal = error;
    }
  }
  // "Not found" would be untrue while a browser could not look.
  if (refusal) throw refusal;
  return null;
}
