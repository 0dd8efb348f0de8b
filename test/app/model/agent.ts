import { setImmediate as tick } from 'node:timers/promises';
import { expect } from 'vitest';
import type { AccountPolicy } from '../../../extension/control/commands.ts';
import { CODE, messagesById } from '../compare.ts';
import type { Rig } from '../rig.ts';
import type { Person } from './person.ts';
import type { Random } from './random.ts';
import { FOLDER_RULE, type World } from './world.ts';

const QUERIES = ['', 'topic', 'words', 'top* -is:unread', '"verification code"', 'from:clinic.example OR 3'];
/** What a call that needs the webmail may end with while the webmail misbehaves. */
const WEBMAIL_ERRORS = ['provider_unavailable', 'signed_out', 'timeout'];

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function expectTotalsToAgree({ total, total_threads, results, next_cursor, counts }: any, args: any) {
  const rows = args.group === 'message' ? total : total_threads;
  expect(results).toHaveLength(Math.min(rows, args.limit));
  expect(next_cursor !== null).toBe(rows > args.limit);
  expect(new Set(results.map(({ id }: any) => id)).size).toBe(results.length);
  expect(sum(counts.map(({ count }: any) => count))).toBe(total);
  if (next_cursor) return;
  const matches = new Map<string, number>(results.map((row: any) => [row.thread_id, row.match_count]));
  expect([matches.size, sum([...matches.values()])]).toEqual([total_threads, total]);
}

interface Call {
  tool: string;
  args: object;
  errors: string[];
  check(answer: any): void;
}

/** Makes random calls while sync goes on, and checks what must hold of an answer at any moment. */
export class Agent {
  constructor(
    private readonly rig: Rig,
    private readonly world: World,
    private readonly person: Person,
    private readonly random: Random,
  ) {}

  async call() {
    const { rig, random } = this;
    const { stops } = rig;
    const { tool, args, errors, check } = random.pick([this.search, this.read, this.listFolders])();
    const policies = this.person.policiesFromNow();
    const cancel = new AbortController();
    const asked = rig.ask(tool, args, cancel.signal);
    if (random.below(4) === 0) {
      for (let ticks = random.below(6); ticks > 0; ticks--) await tick();
      cancel.abort();
    }
    const answer = await asked;
    // A background that the browser has stopped answers nobody.
    if (rig.stops !== stops) return;
    try {
      if (answer.error) {
        expect([...errors, ...(cancel.signal.aborted ? ['timeout'] : [])]).toContain(answer.error.code);
      } else {
        check(answer);
        this.expectNothingWithheld(answer, policies());
      }
    } catch (cause) {
      throw new Error(`${tool} ${JSON.stringify(args)} gave ${JSON.stringify(answer)}`, { cause });
    }
  }

  /** A call that overlaps a change of policy may answer under either side of it. */
  expectNothingWithheld(answer: object, policies: AccountPolicy[]) {
    const { world, rig } = this;
    // A warning repeats the agent's own word, to say that no mail has it.
    const text = JSON.stringify(answer).replaceAll(`has the word \\"${CODE}\\"`, '');
    const messages = [...messagesById(world.mailbox, rig.status.provider)];
    const leaks = policies.map((policy) =>
      [
        ...world.secretsOf(policy),
        ...world.hiddenWords(policy),
        ...(policy.mode === 'metadata' ? ['Words'] : []),
        ...(policy.rules.some(({ kind }) => kind === 'folder') ? [FOLDER_RULE.value] : []),
        ...messages
          .filter(([, message]) => world.isAlwaysWithheld(message, policy))
          .map(([id]) => `"id":"${id}"`),
      ].filter((secret) => text.includes(secret)),
    );
    expect(leaks).toContainEqual([]);
  }

  private search = (): Call => {
    const { pick } = this.random;
    const args = {
      query: `${pick(['in:anywhere', ''])} ${pick([...QUERIES, CODE])}`,
      group: pick(['thread', 'message']),
      sort: pick([null, 'newest', 'oldest']),
      limit: pick([3, 100, 100]),
      count_by: pick(['sender', 'domain', 'month']),
    };
    const tool = pick(['search_emails', 'search_emails_metadata']);
    return { tool, args, errors: [], check: (answer) => expectTotalsToAgree(answer, args) };
  };

  private read = (): Call => {
    const { below, pick } = this.random;
    const messages = [...messagesById(this.world.mailbox, this.rig.status.provider)];
    if (!messages.length) return this.search();
    const [message_id, source] = pick(messages);
    const errors = ['not_found', 'metadata_only', ...WEBMAIL_ERRORS];
    const expectBody = ({ body, body_content_status }: any, text = source.text!) => {
      if (body_content_status === 'complete') expect(body).toBe(text);
    };
    if (below(2)) {
      return {
        tool: pick(['read_message', 'get_email_metadata']),
        args: { message_id, refresh: below(3) === 0 },
        errors,
        check({ message }) {
          expect([message.id, Date.parse(message.received_at) - source.date < 1000]).toEqual([
            message_id,
            true,
          ]);
          expectBody(message);
        },
      };
    }
    return {
      tool: pick(['read_thread', 'get_thread_metadata']),
      args: { message_id, max_messages: 100 },
      errors,
      check({ threads: [{ thread }] }) {
        expect(thread.messages).toHaveLength(thread.message_count);
        expectBody(thread.messages.find(({ id }: any) => id === message_id));
      },
    };
  };

  private listFolders = (): Call => {
    const refresh = this.random.below(2) === 0;
    return {
      tool: 'list_folders',
      args: { refresh },
      errors: refresh ? WEBMAIL_ERRORS : [],
      check({ accounts: [{ folders }] }) {
        expect(folders.filter(({ total, unread }: any) => !(0 <= unread && unread <= total))).toEqual([]);
      },
    };
  };
}
