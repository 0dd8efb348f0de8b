import { ToolError } from '../../shared/errors.ts';
import { parseId } from '../../shared/ids.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { jsonResult, type ToolResult } from '../../shared/result.ts';
import { parseCall } from '../../shared/tools/index.ts';
import { valueOf } from '../results.ts';
import type { Browser } from './browser.ts';
import { joinBatch, type Target } from './join-batch.ts';
import { Owners } from './owners.ts';

const ID_ARGUMENTS = ['message_id', 'thread_id', 'message_ids', 'attachment_ids'];

interface Subject {
  args: Record<string, unknown>;
  account: string | undefined;
  /** The argument that holds the ids, if the tool takes any. */
  idArgument: string | undefined;
  ids: string[];
}

function subjectOf(request: ToolRequest): Subject {
  const args: Record<string, unknown> = { ...parseCall(request.tool, request.args, request.access).args };
  const idArgument = ID_ARGUMENTS.find((name) => args[name] !== undefined);
  return {
    args,
    account: typeof args.account === 'string' ? args.account : undefined,
    idArgument,
    ids: idArgument ? [...new Set([args[idArgument]].flat().map(String))] : [],
  };
}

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

  const { args, account, idArgument, ids } = subjectOf(request);
  if (idArgument) {
    const ask = (browser: Browser, value: string | string[]): Promise<ToolResult> =>
      browser.ask({ ...request, args: { ...args, [idArgument]: value } }, signal);
    const targets = await Promise.all(
      ids.map(async (requested): Promise<Target> => {
        const id = await resolveId(owners, requested, args.refresh === true, request, signal);
        // Any browser can say what is wrong with an id that none holds.
        return { requested, id, browser: owners.ofId(id) ?? first };
      }),
    );
    const [only] = targets;
    if (only && !Array.isArray(args[idArgument])) return ask(only.browser, only.id);
    return joinBatch(idArgument === 'attachment_ids' ? 'attachments' : 'threads', targets, ask);
  }

  const choices = `The accounts are ${owners.addresses.join(', ')}.`;
  if (account) {
    const owner = owners.ofAccount(account);
    if (!owner) throw new ToolError('not_found', `No linked browser holds the account ${account}.`, choices);
    return owner.ask(request, signal);
  }
  if (request.tool === 'list_folders') return joinFolders(owners, request, signal);
  throw new ToolError(
    'invalid_input',
    `Several browsers are linked, and one search cannot span them: \`account\` is needed. ${choices}`,
    'Search once for each account.',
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
    tool: 'get_email_metadata',
    args: { message_id: id, refresh },
    repeatable: true,
  };
  let refusal: ToolError | null = null;
  for (const browser of owners.browsers) {
    try {
      return valueOf<{ message: { id: string } }>(await browser.ask(lookup, signal)).message.id;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code !== 'not_found') refusal = error;
    }
  }
  // "Not found" would be untrue while a browser could not look.
  if (refusal) throw refusal;
  return id;
}

async function joinFolders(owners: Owners, request: ToolRequest, signal: AbortSignal): Promise<ToolResult> {
  type Rows = { account: string }[];
  const lists = await Promise.all(
    owners.browsers.map(async (browser) => {
      const list = valueOf<{ accounts: Rows; sync_trust: Rows }>(await browser.ask(request, signal));
      const owned = (rows: Rows): Rows => rows.filter(({ account }) => owners.ofAccount(account) === browser);
      return { sync_trust: owned(list.sync_trust), accounts: owned(list.accounts) };
    }),
  );
  return jsonResult({
    sync_trust: lists.flatMap((list) => list.sync_trust),
    accounts: lists.flatMap((list) => list.accounts),
  });
}
