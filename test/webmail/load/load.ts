import { readdir, readFile, stat } from 'node:fs/promises';
import type { Mailbox } from '../model/mailbox.ts';
import { parseMail, type ParsedMail } from '../model/parse-mail.ts';
import { byDate, EmlFolder, isEml, reasonOf, type LoadReport } from './eml-folder.ts';
import { readMbox } from './mbox.ts';

interface WatchOptions {
  intervalMs?: number;
  /** Told of each file that cannot be read after the first load, and of a folder that has gone. */
  onSkipped?: (skipped: LoadReport['skipped'][number]) => void;
}

interface MailboxWatcher extends LoadReport {
  close(): void;
}

/** So that watching a folder which is loaded already does not add its mail twice. */
const foldersOf = new WeakMap<Mailbox, Map<string, EmlFolder>>();

function emlFolder(dir: string, mailbox: Mailbox): EmlFolder {
  const folders = foldersOf.get(mailbox) ?? new Map<string, EmlFolder>();
  const folder = folders.get(dir) ?? new EmlFolder(dir, mailbox);
  foldersOf.set(mailbox, folders.set(dir, folder));
  return folder;
}

async function loadFile(path: string, mailbox: Mailbox): Promise<LoadReport> {
  const parsed: ParsedMail[] = [];
  const skipped: LoadReport['skipped'] = [];
  for await (const raw of isEml(path) ? [await readFile(path)] : readMbox(path)) {
    try {
      parsed.push(await parseMail(raw));
    } catch (error) {
      skipped.push({
        source: `${path}, message ${parsed.length + skipped.length + 1}`,
        reason: reasonOf(error),
      });
    }
  }
  if (parsed.length === 0) throw new Error(`${path} holds no mail. ${skipped[0]?.reason}`);
  mailbox.threads.foresee(parsed.map(({ mail }) => mail));
  for (const { mail, key, labels } of parsed.sort(byDate)) mailbox.insert(mail, { key, labels });
  return { added: parsed.length, skipped };
}

/** Adds the mail of an mbox, an `.eml` file or a folder of them. An empty folder is an empty mailbox. */
export async function loadMailbox(path: string, mailbox: Mailbox): Promise<LoadReport> {
  const info = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(cause.code === 'ENOENT' ? `There is no file or folder at ${path}.` : cause.message, {
      cause,
    });
  });
  if (!info.isDirectory()) return loadFile(path, mailbox);
  const names = await readdir(path, { recursive: true });
  const mbox = names.find((name) => /mbox$/i.test(name));
  if (mbox && !names.some(isEml))
    throw new Error(`${path} holds no .eml files. To load "${mbox}", name that file.`);
  return emlFolder(path, mailbox).scan();
}

/** Loads like `loadMailbox`, then follows a folder's added, changed and removed files. A file is loaded once. */
export async function watchMailbox(
  path: string,
  mailbox: Mailbox,
  options: WatchOptions = {},
): Promise<MailboxWatcher> {
  const { intervalMs = 1000, onSkipped } = options;
  const report = await loadMailbox(path, mailbox);
  const folder = foldersOf.get(mailbox)?.get(path);
  let timer: NodeJS.Timeout | undefined;
  let failed = false;
  // Polling sees what fs.watch misses: network and container mounts, and a folder that is replaced.
  const poll = async (): Promise<void> => {
    try {
      (await folder?.scan())?.skipped.forEach((skipped) => onSkipped?.(skipped));
      failed = false;
    } catch (error) {
      if (!failed) onSkipped?.({ source: path, reason: reasonOf(error) });
      failed = true;
    }
    timer?.refresh();
  };
  if (folder) timer = setTimeout(() => void poll(), intervalMs).unref();
  return {
    ...report,
    close() {
      clearTimeout(timer);
      timer = undefined;
    },
  };
}
