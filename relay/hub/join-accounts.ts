import type { SyncTrust } from '../../shared/account.ts';
import type { ToolRequest } from '../../shared/link/messages.ts';
import { errorOf, jsonResult, type ToolResult, valueOf } from '../../shared/result.ts';
import type { AnyTool } from '../../shared/tools/index.ts';
import type { ResultBase } from '../../shared/tools/results.ts';
import { changed } from '../tool-request.ts';
import { askEach, type Browser } from './browser.ts';
import { type Owners, Refusal } from './owners.ts';

type AllAccountsRouting = Extract<AnyTool['routing'], { by: 'all accounts' }>;

interface Question {
  browser: Browser;
  addresses: string[];
  request: ToolRequest;
}

/** Asks each browser about the accounts that it answers for. One that none may answer for is named in `sync_trust`. */
export async function joinAccounts(
  routing: AllAccountsRouting,
  owners: Owners,
  request: ToolRequest,
  signal: AbortSignal,
): Promise<ToolResult> {
  const questions = owners.all.flatMap((browser): Question[] => {
    if (browser instanceof Refusal) return [];
    const addresses = owners.addresses.filter((address) => owners.ofAccount(address) === browser);
    if (addresses.length === browser.accounts.length) return [{ browser, addresses, request }];
    // Even an error could tell of the other accounts' folders.
    return addresses.map((account) => ({
      browser,
      addresses: [account],
      request: changed(request, { account }),
    }));
  });
  const answers = await askEach(questions, async (question) => ({
    addresses: question.addresses,
    answer: await question.browser.ask(question.request, signal),
  }));
  // What the call names, such as a folder, need be in only one of the browsers.
  const found = answers.filter(({ answer }) => errorOf(answer)?.code !== 'not_found');
  const [refusal] = owners.refusals;
  if (refusal && found.length === 0) throw refusal.error;
  const joined: ResultBase = routing.join(
    (found.length > 0 ? found : answers).map(({ addresses, answer }) => ({
      result: valueOf<ResultBase>(answer),
      owned: <Row extends { account: string }>(rows: Row[]) =>
        rows.filter((row) => addresses.includes(row.account)),
    })),
  );
  const refused = owners.accounts.flatMap(({ address, owner }) =>
    owner instanceof Refusal ? [trustOf(address, owner)] : [],
  );
  return jsonResult({ ...joined, sync_trust: [...joined.sync_trust, ...refused] });
}

const trustOf = (account: string, { error }: Refusal): SyncTrust => ({
  account,
  mode: 'metadata',
  state: 'error',
  last_synced_at: null,
  complete_since: null,
  bodies_pending: 0,
  hint: `${error.message} ${error.hint}`,
});
