import { ToolError } from '../../shared/errors.ts';
import { parseId } from '../../shared/ids.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { jsonResult, type ToolResult, errorOf, valueOf } from '../../shared/result.ts';
import { definitionOf, parseCall, type AnyTool, type ResultOf } from '../../shared/tools/index.ts';
import type { ResultBase } from '../../shared/tools/results.ts';
import { changed } from '../tool-request.ts';
import { askEach, type Browser } from './browser.ts';
import { joinBatch, type BatchTarget } from './join-batch.ts';
import { Owners } from './owners.ts';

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
  const owners = new Owners(browsers);
  const [first = browsers[0], second] = owners.browsers;
  if (!first) throw new Error('There is no browser to route to.');
  if (!second) return first.ask(request, signal);

  const { routing, args, account, idArgument, ids } = subjectOf(request);
  if (routing.by === 'id' && idArgument) {
    const isBatch = routing.batch?.argument === idArgument;
    const ask = (browser: Browser, value: string | string[]): Promise<ToolResult> =>
      browser.ask(changed(isBatch ? unlimited(request) : request, { [idArgument]: value }), signal);
    const targets = await Promise.all(
      ids.map(async (requested): Promise<BatchTarget> => {
        const id = await resolveId(owners, requested, args.refresh === true, request, signal);
        // Any browser can say what is wrong with an id that none holds.
        return { requested, id, browser: owners.ofId(id) ?? first };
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
  if (routing.by === 'all accounts') {
    const answers = await askEach(owners.browsers, async (browser) => ({
      browser,
      answer: await browser.ask(unlimited(request), signal),
    }));
    // What the call names, such as a folder, need be in only one of the browsers.
    const found = answers.filter(({ answer }) => errorOf(answer)?.code !== 'not_found');
    const parts = (found.length > 0 ? found : answers).map(({ browser, answer }) => ({
      result: valueOf<ResultBase>(answer),
      owned: <Row extends { account: string }>(rows: Row[]) =>
        rows.filter((row) => owners.ofAccount(row.account) === browser),
    }));
    return jsonResult(routing.join(parts));
  }
  const { reason, hint } =
    routing.by === 'one account' ? routing : { reason: 'the call holds no id', hint: 'Name the account.' };
  throw new ToolError(
    'invalid_input',
    `Several browsers are linked, and ${reason}: \`account\` is needed. ${choices}`,
    hint,
  );
}

/** An RFC Message-ID names no account, so each browser is asked for the id that does. */
async function resolveId(
  owners: Owners,
  id: string,
  refresh: boolean,
  request: ToolRequest,
  signal: AbortSignal,
): Promise<string> {
  if (parseId(id)?.kind !== 'rfc') return id;
  const lookup = {
    ...request,
    tool: 'get_email_metadata' as const,
    args: { message_id: id, refresh },
    repeatable: true,
  };
  let refusal: ToolError | null = null;
  for (const browser of owners.browsers) {
    try {
      return valueOf<ResultOf<typeof lookup.tool>>(await browser.ask(lookup, signal)).message.id;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code !== 'not_found') refusal = error;
    }
  }
  // "Not found" would be untrue while a browser could not look.
  if (refusal) throw refusal;
  return id;
}
