import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const markOf = (dir: string) => join(dir, 'finished.json');

/** What the run that filled the folder noted. A folder that was left half filled has no note. */
export async function noteIn<Note>(dir: string): Promise<Note | undefined> {
  return existsSync(markOf(dir)) ? JSON.parse(await readFile(markOf(dir), 'utf8')) : undefined;
}

export const markFinished = (dir: string, note: object) => writeFile(markOf(dir), JSON.stringify(note));

export async function emptyFolder(dir: string): Promise<void> {
  await rm(dir, { recursive: true, force: true, maxRetries: 10 });
  await mkdir(dir, { recursive: true });
}
