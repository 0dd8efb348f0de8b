import type { SourceContext } from '../provider.ts';
import type { Accounts } from './accounts.ts';
import { findDialect, usualDialect, type Dialect } from './dialect.ts';
import { isRefusal, Refusal } from './faults.ts';
import type { Property } from './properties.ts';
import type { Reader } from './replies.ts';
import type { Body } from './requests.ts';
import type { Session } from './sessions.ts';
import { Strikes } from './strikes.ts';
import type { Action } from './transport.ts';

/** A little more than the sync's pace lets through, so that its queue is never empty. */
const PARALLEL = 4;

export interface Query<T> {
  action: Action;
  properties: Property[];
  body: (propertyNames: string[]) => Body;
  /** A smaller body, for the tries that follow a 400. */
  probe?: (propertyNames: string[]) => Body;
  read: Reader<T>;
}

export interface Answer<T> {
  results: (T | Refusal)[];
  session: Session;
  dialect: Dialect;
}

/** One account's requests, and what has been learnt about its server. */
export class Client {
  readonly strikes = new Strikes();
  /** Messages that failed on their own in a fetch that was then given up. The next fetch passes over them. */
  readonly spoilt = new Set<string>();
  private readonly dialects = new Map<Property[], Dialect>();
  private readonly searches = new Map<Property[], Promise<Dialect | null>>();
  private parallel = PARALLEL;

  constructor(
    readonly accounts: Accounts,
    readonly address: string,
  ) {}

  /** The header fields that this server turned out not to give. */
  droppedFields(): string[] {
    const dropped = [...this.dialects.values()].flatMap((dialect) => dialect.dropped);
    return [...new Set(dropped.flatMap((property) => property.field ?? []))];
  }

  /** A refusal that concerns the whole mailbox is thrown; one that concerns one item is among the results. */
  async ask<T>(query: Query<T>, context: SourceContext): Promise<Answer<T>> {
    try {
      const answer = await this.askInAnyDialect(query, context);
      const busy = answer.results.find((result) => isRefusal(result, 'throttled', 'too_parallel'));
      if (busy) throw busy;
      return answer;
    } catch (error) {
      if (isRefusal(error, 'too_parallel')) this.parallel = 1;
      throw error;
    }
  }

  /** Like `Promise.all` over `map`, but after a failure it starts nothing more and leaves nothing running. */
  async map<In, Out>(inputs: In[], work: (input: In) => Promise<Out>): Promise<Out[]> {
    const outputs: Out[] = [];
    const failures: unknown[] = [];
    const queue = inputs.entries();
    const worker = async (): Promise<void> => {
      for (const [index, input] of queue) {
        if (failures.length > 0) return;
        outputs[index] = await work(input);
      }
    };
    await Promise.all(
      Array.from({ length: this.parallel }, () => worker().catch((error: unknown) => failures.push(error))),
    );
    if (failures.length > 0) throw failures[0];
    return outputs;
  }

  private async askInAnyDialect<T>(query: Query<T>, context: SourceContext): Promise<Answer<T>> {
    const { action, properties } = query;
    const send = (body: Query<T>['body'], { names, version }: Dialect): ReturnType<Accounts['send']> =>
      this.accounts.send(this.address, { action, body: body(names), version }, context);
    const askIn = async (dialect: Dialect): Promise<Answer<T>> => {
      const { json, session } = await send(query.body, dialect);
      return { results: query.read(action, json), session, dialect };
    };
    try {
      return await askIn(this.dialects.get(properties) ?? usualDialect(properties));
    } catch (error) {
      if (!isRefusal(error, 'bad_request')) throw error;
      const search =
        this.searches.get(properties) ??
        findDialect(properties, (dialect) => send(query.probe ?? query.body, dialect)).finally(() =>
          this.searches.delete(properties),
        );
      this.searches.set(properties, search);
      const dialect = await search;
      if (!dialect) throw error;
      this.dialects.set(properties, dialect);
      return askIn(dialect);
    }
  }
}
