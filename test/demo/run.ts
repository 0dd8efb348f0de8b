import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';

/** Runs a program to its end. All its output goes to stderr, since stdout may carry MCP. */
export async function run(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 2, 2] });
  const stop = (): void => void child.kill();
  process.once('exit', stop);
  const [code] = await once(child, 'exit').finally(() => process.off('exit', stop));
  if (code !== 0) throw new Error(`\`${[program, ...args].join(' ')}\` failed.`);
}
