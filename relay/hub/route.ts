import { ToolError } from '../../shared/errors.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { jsonResult, type ToolResult, valueOf } from '../../shared/result.ts';
import { definitionOf, parseCall, type AnyTool } from '../../shared/tools/index.ts';
import { changed } from '../tool-request.ts';
import type { Browser } from './browser.ts';
import { joinAccounts } from './join-accounts.ts';
import { joinBatch, type BatchTarget } from './join-batch.ts';
import { type Owner, Owners } from './owners.ts';
import { notFound, resolveId } from './resolve-id.ts';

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
    const warnings: string[] = [];
    const ask = (browser: Owner, value: string | string[]): Promise<ToolResult> =>
      browser.ask(
        changed(isBatch || warnings.length > 0 ? unlimited(request) : request, { [idArgument]: value }),
        signal,
      );
    const targets = await Promise.all(
      ids.map(async (requested): Promise<BatchTarget> => {
        const resolved = await resolveId(owners, requested, args.refresh === true, request, signal);
        if (!resolved) return { requested, id: requested, browser: notFound(requested) };
        const { id } = resolved;
        warnings.push(...resolved.warnings);
        // Any browser can say what is wrong with an id that none holds.
        return { requested, id, browser: owners.ofId(id) ?? browsers[0] ?? first };
      }),
    );
    if (routing.batch && isBatch) return withWarnings(await joinBatch(routing.batch, targets, ask), warnings);
    const [only] = targets;
    if (only) return withWarnings(await ask(only.browser, only.id), warnings);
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

function withWarnings(result: ToolResult, warnings: string[]): ToolResult {
  if (warnings.length === 0 || result.isError) return result;
  const [, ...images] = result.content;
  const value = valueOf<{ warnings?: string[] }>(result);
  return jsonResult({ ...value, warnings: [...warnings, ...(value.warnings ?? [])] }, images);
}
