import type { Folder, RemoteMessage } from '../extension/mail/model.ts';
import type {
  CacheView,
  MailSource,
  SourceContext,
  Step,
  SweepScope,
} from '../extension/providers/provider.ts';

export type StepKind = 'backfill' | 'poll' | 'sweep';

/** Stands where sync and the store would, for the tests of one provider: it takes steps into a plain map. */
export abstract class MapCache {
  abstract source: MailSource;
  abstract readonly context: SourceContext;
  readonly messages = new Map<string, RemoteMessage>();
  readonly steps: Step[] = [];
  folders: Folder[] = [];
  checkpoint: unknown = null;
  notBefore: number | null = null;
  mayFetchBodies = true;
  sweepScope: SweepScope = 'complete';
  /** How many messages the provider has read from the cache. */
  rowsRead = 0;

  get cache(): CacheView {
    const where = (test: (message: RemoteMessage) => boolean) => [...this.messages.values()].filter(test);
    const inFolder = (id: string) => where(({ folderIds }) => folderIds.includes(id));
    const countsOf = (all: RemoteMessage[]) => ({
      total: all.length,
      unread: all.filter(({ keywords }) => !keywords.includes('$seen')).length,
      threads: new Set(all.map(({ remoteThreadId }) => remoteThreadId)).size,
    });
    const isBin = (id: string) =>
      this.folders.some((folder) => folder.id === id && (folder.role === 'junk' || folder.role === 'trash'));
    const read = async <Row>(rows: Row[]) => {
      this.rowsRead += rows.length;
      return rows;
    };
    return {
      folders: () => this.folders,
      lookup: (ids) => read(ids.map((id) => this.messages.get(id))),
      between: (after, before, id) =>
        read(
          (id === undefined ? where(() => true) : inFolder(id)).filter(
            ({ receivedAt }) => receivedAt > after && receivedAt < before,
          ),
        ),
      inThreads: (ids) => read(where(({ remoteThreadId }) => ids.includes(remoteThreadId))),
      inFolder: (id, limit) =>
        read(
          inFolder(id)
            .sort((a, b) => b.receivedAt - a.receivedAt)
            .slice(0, limit),
        ),
      countIn: (id) => countsOf(inFolder(id)),
      countOutsideSpamAndTrash: () => countsOf(where(({ folderIds }) => !folderIds.some(isBin))),
    };
  }

  /** Whether a message that a step brings is stored. */
  protected admits: (message: RemoteMessage) => boolean = () => true;

  async step(kind: StepKind) {
    const step = await this.source[kind](this.checkpoint, this.context, this.sweepScope);
    this.checkpoint = JSON.parse(JSON.stringify(step.checkpoint));
    this.folders = step.folders ?? this.folders;
    for (const message of step.messages?.filter(this.admits) ?? [])
      this.messages.set(message.remoteId, message);
    for (const id of step.removed ?? []) this.messages.delete(id);
    this.steps.push(step);
    return step;
  }

  /** Takes steps until each kind is done, and gives the last. */
  async run(...kinds: StepKind[]) {
    for (const kind of kinds) {
      for (let steps = 0; !(await this.step(kind)).done; steps++) {
        if (steps > 2000) throw new Error(`The ${kind} does not end.`);
      }
    }
    return this.steps.at(-1)!;
  }
}
