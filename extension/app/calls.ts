import { abortable } from '../../shared/abortable.ts';
import { errorBody, ToolError } from '../../shared/errors.ts';
import type { CallRequest } from '../../shared/link/messages.ts';
import { anyWebmail } from '../../shared/provider-info.ts';
import { errorOf, jsonResult, type ToolResult } from '../../shared/result.ts';
import {
  definitionOf,
  fitError,
  fitResult,
  parseCall,
  unsureHint,
  writes,
  type ToolCall,
  type ToolName,
} from '../../shared/tools/index.ts';
import type { Profile } from '../store/profile.ts';
import type { ActivityEntry } from '../store/settings.ts';
import type { Clock } from '../sync/clock.ts';
import { toolErrorFrom } from '../sync/trouble.ts';
import type { Extractor, ToolOutput } from '../tools/context.ts';
import { dispatch } from '../tools/dispatch.ts';
import type { Accounts } from './accounts.ts';
import type { ActivityLog } from './activity-log.ts';
import { reachesOf } from './mailboxes.ts';

/** From here on a tool asks nothing more of the webmail, and answers with what it has. */
const LAST_REQUEST_MS = 32_000;
const LAST_ANSWER_MS = 40_000;

/** The door through which every tool call comes: access, pause, time limits and the activity log. */
export class Calls {
  constructor(
    private readonly profile: Profile,
    private readonly accounts: Accounts,
    private readonly log: ActivityLog,
    private readonly platform: { clock: Clock; extract: Extractor },
  ) {}

  async answer(request: CallRequest, cancelled: AbortSignal): Promise<ToolResult> {
    const { tool, args, access, client, view, limit } = request;
    const entry: ActivityEntry = {
      at: this.platform.clock.now(),
      client: client.slice(0, 100),
      tool: tool.slice(0, 100),
      // Arguments that do not parse are not logged, since a draft's text could be under any name.
      args: {},
      messageIds: [],
      chars: 0,
      error: null,
    };
    try {
      const call = parseCall(tool, args, access, view);
      entry.args = loggedArguments(call, args);
      this.checkOpen();
      let messageIds: string[] = [];
      const run = async (change: object = {}): Promise<ToolResult> => {
        const output = await this.runInTime({ ...call, args: { ...call.args, ...change } }, cancelled);
        ({ messageIds } = output);
        return jsonResult(output.value, output.images);
      };
      const whole = await run();
      const result = await fitResult(call, whole, limit, run);
      // A change that was made is reported even if the person paused meanwhile, or it would be made twice.
      if (!writes(call)) this.checkOpen();
      entry.error = errorOf(result)?.code ?? null;
      const { text } = result.content[0];
      entry.chars = text.length;
      // An attachment's id holds its message's, but for the first letter.
      const isShown = (id: string): boolean => text.includes(id.slice(1));
      entry.messageIds =
        result === whole || messageIds.length === 1 ? messageIds : messageIds.filter(isShown);
      return result;
    } catch (thrown) {
      const error = toolErrorFrom(thrown, unsureHint(tool));
      entry.error = errorBody(error).code;
      return fitError(error, limit);
    } finally {
      this.log.record(entry);
    }
  }

  private checkOpen(): void {
    if (this.profile.settings.paused) {
      throw new ToolError(
        'not_permitted',
        'The person has paused all access to mail.',
        "Only they can resume it, in Mailsill's popup.",
      );
    }
    const [unopened] = this.accounts.unopened;
    if (unopened) {
      // Answering from the other accounts alone would look complete and not be.
      const [address, { reason, isDiskFull }] = unopened;
      const hint = isDiskFull
        ? 'The person has to free some disk space. Nothing has been lost.'
        : "Update Mailsill, or remove that account in Mailsill's options and add it again.";
      throw new ToolError('internal', `The cache of ${address} cannot be opened: ${reason}`, hint);
    }
    if (!this.accounts.all.length) {
      throw new ToolError(
        'no_accounts',
        'No mail account has been added.',
        `The person adds one in Mailsill's options, while signed in to ${anyWebmail(this.accounts.webmails.all.map(({ provider }) => provider))}.`,
      );
    }
  }

  private async runInTime(call: ToolCall, cancelled: AbortSignal): Promise<ToolOutput<ToolName>> {
    const hint = writes(call)
      ? unsureHint(call.tool)
      : 'Requests to the webmail are paced. Try again, or ask for less at once.';
    const requests = new AbortController();
    const answer = new AbortController();
    const abandoned = new AbortController();
    const finished = new AbortController();
    const endAfter = async (controller: AbortController, ms: number): Promise<void> => {
      await this.platform.clock.sleep(ms, finished.signal);
      if (!finished.signal.aborted)
        controller.abort(new ToolError('timeout', 'The call did not finish in time.', hint));
    };
    void endAfter(requests, LAST_REQUEST_MS);
    void endAfter(answer, LAST_ANSWER_MS);
    answer.signal.addEventListener('abort', () => abandoned.abort(answer.signal.reason));
    // A cancelled call is still awaited, so that the log tells what became of it.
    const cancel = (): void => {
      requests.abort(new ToolError('timeout', 'The call was cancelled.', hint));
      abandoned.abort(requests.signal.reason);
    };
    if (cancelled.aborted) cancel();
    cancelled.addEventListener('abort', cancel);
    try {
      const { all } = this.accounts;
      for (const { sync } of all) sync.pollIfOverdue();
      const signals = { signal: requests.signal, abandoned: abandoned.signal };
      return await abortable(
        dispatch(call, all.map(reachesOf), signals, this.platform.extract),
        answer.signal,
      );
    } finally {
      finished.abort();
      cancelled.removeEventListener('abort', cancel);
    }
  }
}

/** The arguments that were given, with only the length of those that the tool withholds from the log. */
function loggedArguments(call: ToolCall, given: unknown): Record<string, unknown> {
  const { withheld } = definitionOf(call.tool).log;
  return Object.fromEntries(
    Object.entries(call.args)
      .filter(([name]) => Object.hasOwn(given ?? {}, name))
      .map(([name, value]) => [
        name,
        withheld.includes(name) ? `(${String(value).length} characters)` : value,
      ]),
  );
}
