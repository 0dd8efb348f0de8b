import { join } from 'node:path';
import type { Mailbox } from '../../webmail/index.ts';
import { progress } from './format.ts';
import { buildFts5 } from './fts5.ts';
import { emptyFolder, markFinished, noteIn } from './kept.ts';
import { fileOf } from './mail.ts';
import { Notmuch } from './notmuch.ts';

/** Beyond this, notmuch takes hours to index the mail. */
export const NOTMUCH_LIMIT = 100_000;

/** Fills the folder unless an earlier run has. `build` gives the seconds that indexing took. */
async function buildOnce(dir: string, build: () => Promise<number>) {
  const note = await noteIn<{ seconds: number }>(dir);
  if (note) return { ...note, reused: true };
  await emptyFolder(dir);
  const seconds = await build();
  await markFinished(dir, { seconds });
  return { seconds, reused: false };
}

export async function prepareNotmuch(parent: string, mailbox: Mailbox) {
  const dir = join(parent, 'notmuch');
  const built = await buildOnce(dir, async () => {
    progress('Indexing with notmuch');
    const notmuch = new Notmuch(dir);
    for (const message of mailbox.everything.all) notmuch.add(fileOf(message));
    const seconds = (await notmuch.time('new', '--quiet')) / 1000;
    const [held, size] = [await notmuch.count('*'), mailbox.everything.size];
    if (held !== size) throw new Error(`notmuch holds ${held} of ${size} messages.`);
    return seconds;
  });
  return { ...built, program: new Notmuch(dir) };
}

export async function prepareFts5(parent: string, mailbox: Mailbox) {
  const dir = join(parent, 'fts5');
  const path = join(dir, 'mail.db');
  const built = await buildOnce(dir, async () => {
    progress('Indexing with FTS5');
    const start = performance.now();
    await buildFts5(path, mailbox.everything.all);
    return (performance.now() - start) / 1000;
  });
  return { ...built, dir, path };
}
