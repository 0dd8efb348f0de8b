import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { flagsOf } from '../model/folders.ts';
import type { Mailbox } from '../model/mailbox.ts';
import { parseMail, type ParsedMail } from '../model/parse-mail.ts';
import type { Message } from '../model/types.ts';

export interface LoadReport {
  added: number;
  /** What could not be read as mail, and why. The rest is loaded all the same. */
  skipped: { source: string; reason: string }[];
}

interface Known {
  stamp: string;
  loaded?: { key: string; message: Message };
}

/** Hidden files include the `._name.eml` companions that macOS writes. */
export const isEml = (name: string): boolean => /^[^.].*\.eml$/i.test(basename(name));

/** Oldest first, so that a reply finds its thread whatever the order of the files. */
export const byDate = (a: ParsedMail, b: ParsedMail): number =>
  a.mail.date - b.mail.date || a.key.localeCompare(b.key);

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Keeps a mailbox equal to the `.eml` files in and below a folder. */
export class EmlFolder {
  readonly #dir: string;
  readonly #mailbox: Mailbox;
  readonly #files = new Map<string, Known>();

  constructor(dir: string, mailbox: Mailbox) {
    this.#dir = dir;
    this.#mailbox = mailbox;
  }

  async scan(): Promise<LoadReport> {
    const names = new Set((await readdir(this.#dir, { recursive: true })).filter(isEml).sort());
    const skipped: LoadReport['skipped'] = [];
    const arrivals: (ParsedMail & { known: Known })[] = [];
    const stale = [...this.#files].flatMap(([name, { loaded }]) => (!names.has(name) && loaded) || []);
    for (const name of this.#files.keys()) if (!names.has(name)) this.#files.delete(name);
    for (const name of names) {
      const path = join(this.#dir, name);
      const before = this.#files.get(name);
      const info = await stat(path).catch(() => undefined);
      const known: Known = { stamp: `${info?.size} ${info?.mtimeMs} ${info?.ctimeMs}` };
      if (info?.isDirectory() || before?.stamp === known.stamp) continue;
      this.#files.set(name, known);
      if (before?.loaded) stale.push(before.loaded);
      try {
        arrivals.push({ ...(await parseMail(await readFile(path))), known });
      } catch (error) {
        skipped.push({ source: path, reason: reasonOf(error) });
      }
    }
    return { added: this.#apply(arrivals.sort(byDate), stale), skipped };
  }

  /** A file that was only renamed or relabelled stays the same message. */
  #apply(arrivals: (ParsedMail & { known: Known })[], stale: NonNullable<Known['loaded']>[]): number {
    const mailbox = this.#mailbox;
    const present = stale.filter(({ message }) => mailbox.get(message.key) === message);
    mailbox.threads.foresee(arrivals.map(({ mail }) => mail));
    let added = 0;
    for (const { mail, key, labels = ['Inbox'], known } of arrivals) {
      const index = present.findIndex((loaded) => loaded.key === key);
      const kept = index < 0 ? undefined : present.splice(index, 1)[0]?.message;
      if (kept) {
        mailbox.setLabels(kept, labels);
        mailbox.setFlags(kept, flagsOf(labels));
      } else added++;
      known.loaded = { key, message: kept ?? mailbox.insert(mail, { key, labels }) };
    }
    for (const { message } of present) mailbox.remove(message);
    return added;
  }
}
