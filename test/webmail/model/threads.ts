import { hash32 } from './hash.ts';
import type { Mail, Thread } from './types.ts';

/** Mail written in Gmail's page has ids that the page made up: they cannot be turned into the hex id. */
export function webIdOf(kind: 'msg' | 'thread', hex: string, written: boolean): string {
  if (!written) return `${kind}-f:${BigInt(`0x${hex}`)}`;
  return `${kind}-a:r${BigInt.asIntN(64, BigInt(`0x${hex}`) * 0x9e3779b97f4a7c15n + BigInt(hash32(kind)))}`;
}

const keyHex = (key: string): string =>
  BigInt.asUintN(64, BigInt(/^\d+$/.test(key) ? key : hash32(key)))
    .toString(16)
    .padStart(16, '0');

const linksOf = (mail: Mail): string[] =>
  [mail.inReplyTo, ...mail.references, mail.messageId].filter((id) => id !== undefined);

/** Files mail by `X-GM-THRID`, else by References and In-Reply-To. Two threads that exist are never joined. */
export class Threads {
  readonly #byMessageId = new Map<string, Thread>();
  /** By hex id and by web id. */
  readonly #byId = new Map<string, Thread>();

  /** Message ids that are known to share a thread, as a union-find forest. */
  readonly #joined = new Map<string, string>();

  /** Looks over a batch before it is filed, so that a later mail which links two earlier ones makes them one thread. */
  foresee(mails: readonly Mail[]): void {
    for (const mail of mails) {
      const roots = new Set(linksOf(mail).map((id) => this.#root(id)));
      const [first = ''] = roots;
      const kept = [...roots].find((id) => this.#byMessageId.has(id)) ?? first;
      for (const id of roots) if (id !== kept && !this.#byMessageId.has(id)) this.#joined.set(id, kept);
    }
  }

  find(id: string): Thread | undefined {
    return this.#byId.get(id);
  }

  /** `webId` forces the thread, and makes it if it is new. */
  file(mail: Mail, hex: string, written: boolean, webId?: string): Thread {
    const links = linksOf(mail).map((id) => this.#root(id));
    let thread: Thread;
    if (webId) thread = this.find(webId) ?? this.#open(hex, written, webId);
    else if (mail.threadKey) thread = this.#open(keyHex(mail.threadKey), false);
    else thread = links.map((id) => this.#byMessageId.get(id)).find(Boolean) ?? this.#open(hex, written);
    for (const id of links) if (!this.#byMessageId.has(id)) this.#byMessageId.set(id, thread);
    return thread;
  }

  #root(id: string): string {
    let root = id;
    for (let next = this.#joined.get(root); next; next = this.#joined.get(root)) root = next;
    return root;
  }

  #open(hex: string, written: boolean, webId = webIdOf('thread', hex, written)): Thread {
    const thread = this.find(hex) ?? { hex, webId, messages: [], version: 0 };
    this.#byId.set(hex, thread).set(thread.webId, thread);
    return thread;
  }
}
