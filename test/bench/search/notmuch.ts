import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);
const FILES_PER_FOLDER = 2000;

/** Ends the process with advice when notmuch is not installed. */
export function notmuchVersion(): string {
  const { stdout, error } = spawnSync('notmuch', ['--version'], { encoding: 'utf8' });
  if (!error) return stdout.trim();
  console.error('This benchmark runs beside notmuch. Get it with `apt install notmuch`.');
  process.exit(1);
}

/** A notmuch database in a folder of its own, with the default settings and none of the user's. */
export class Notmuch {
  readonly mailDir: string;
  readonly #env: NodeJS.ProcessEnv;
  #files = 0;

  constructor(dir: string) {
    this.mailDir = join(dir, 'mail');
    this.#env = {
      PATH: process.env.PATH,
      TZ: process.env.TZ,
      HOME: dir,
      NOTMUCH_CONFIG: join(dir, 'config'),
    };
    mkdirSync(join(this.mailDir, '.notmuch'), { recursive: true });
    writeFileSync(join(dir, 'config'), `[database]\npath=${this.mailDir}\n`);
  }

  add(file: string | Uint8Array): void {
    const folder = join(this.mailDir, String(Math.floor(this.#files / FILES_PER_FOLDER)));
    if (this.#files % FILES_PER_FOLDER === 0) mkdirSync(folder);
    writeFileSync(join(folder, String(this.#files++)), file);
  }

  async output(...args: string[]): Promise<string> {
    return (await run('notmuch', args, { env: this.#env, maxBuffer: 2 ** 28 })).stdout;
  }

  async count(query: string, what: 'messages' | 'threads' = 'messages'): Promise<number> {
    return Number(await this.output('count', `--output=${what}`, query));
  }

  /** Milliseconds, taken by a shell: starting a program from this large process is slow, and no fault of notmuch. */
  async time(...args: string[]): Promise<number> {
    const script = 'TIMEFORMAT=%3R; time notmuch "$@" >/dev/null 2>&1';
    const { stderr } = await run('bash', ['--norc', '-c', script, 'bash', ...args], { env: this.#env });
    return Number(stderr) * 1000;
  }
}
