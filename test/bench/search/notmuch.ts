import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const FILES_PER_FOLDER = 2000;

/** Ends the process with advice when notmuch is not installed. */
export function notmuchVersion(): string {
  const { stdout, error } = spawnSync('notmuch', ['--version'], { encoding: 'utf8' });
  if (!error) return stdout.trim();
  console.error('This benchmark runs beside notmuch. Get it with `apt install notmuch`.');
  process.exit(1);
}

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** A notmuch database in a folder of its own, with the default settings and none of the user's. */
export class Notmuch {
  readonly mailDir: string;
  readonly #run: (script: string) => Promise<string>;
  #files = 0;

  constructor(dir: string) {
    this.mailDir = join(dir, 'mail');
    this.#run = startShell({
      PATH: process.env.PATH,
      TZ: process.env.TZ,
      HOME: dir,
      NOTMUCH_CONFIG: join(dir, 'config'),
    });
    mkdirSync(join(this.mailDir, '.notmuch'), { recursive: true });
    writeFileSync(join(dir, 'config'), `[database]\npath=${this.mailDir}\n`);
  }

  add(file: string | Uint8Array): void {
    const folder = join(this.mailDir, String(Math.floor(this.#files / FILES_PER_FOLDER)));
    if (this.#files % FILES_PER_FOLDER === 0) mkdirSync(folder);
    writeFileSync(join(folder, String(this.#files++)), file);
  }

  output(...args: string[]): Promise<string> {
    return this.#run(`notmuch ${args.map(quoted).join(' ')}`);
  }

  async count(query: string, what: 'messages' | 'threads' = 'messages'): Promise<number> {
    return Number(await this.output('count', `--output=${what}`, query));
  }

  /** Milliseconds, taken by the shell. */
  async time(...args: string[]): Promise<number> {
    const command = `notmuch ${args.map(quoted).join(' ')} >/dev/null 2>&1`;
    return Number(await this.#run(`TIMEFORMAT=%3R; { time ${command}; } 2>&1`)) * 1000;
  }
}

/**
 * One shell runs every command, one at a time. Starting a program from this large process is slow, and slows what it
 * does next, which is to time another program. The shell ends with this process.
 */
function startShell(env: NodeJS.ProcessEnv) {
  const shell = spawn('bash', ['--norc'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(shell.stdout)[Symbol.asyncIterator]();
  const hold = (how: 'ref' | 'unref') =>
    [shell, shell.stdin, shell.stdout].forEach((part: any) => part[how]());
  hold('unref');
  return async (script: string): Promise<string> => {
    hold('ref');
    shell.stdin.write(`{ ${script}; } </dev/null; printf '\\n\\1%s\\n' $?\n`);
    const output: string[] = [];
    while (!output.at(-1)?.startsWith('\x01')) output.push((await lines.next()).value ?? '\x01ended');
    hold('unref');
    if (output.pop() !== '\x010') throw new Error(`This failed: ${script}`);
    return output.join('\n');
  };
}
