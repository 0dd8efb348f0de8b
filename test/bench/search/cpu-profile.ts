import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { SourceMap, type SourceMapping } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { CDPSession, Protocol } from 'puppeteer-core';
import { ROOT } from '../../demo/build-extension.ts';
import type { Chain } from '../../demo/chain.ts';
import { inspectBackground } from './background.ts';
import { progress, round, table } from './format.ts';

const TOP = 40;
const SAMPLE_MICROSECONDS = 1000;

type Profile = Protocol.Profiler.Profile;

/** Builds the background once more, elsewhere and with a hidden source map, which leaves its code as it is. */
async function buildWithMap() {
  progress('Building a source map of the background');
  const outDir = await mkdtemp(join(tmpdir(), 'mailsill-map-'));
  const script = `await (await import('wxt')).build({
    outDir: process.argv[1], filterEntrypoints: ['background'], vite: () => ({ build: { sourcemap: 'hidden' } }),
  })`;
  try {
    await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, outDir], {
      cwd: ROOT,
      env: { ...process.env, NODE_ENV: 'production' },
    });
    const path = join(outDir, 'chrome-mv3', 'background.js');
    return { code: await readFile(path, 'utf8'), map: JSON.parse(await readFile(`${path}.map`, 'utf8')) };
  } finally {
    await rm(outDir, { recursive: true, force: true });
  }
}

/** Gives each of the background's functions the name, file and line of its source. */
function renameFrames({ nodes }: Profile, payload: SourceMap['payload']): void {
  const map = new SourceMap(payload);
  const lines = new Map(payload.sources.map((source, n) => [source, payload.sourcesContent[n]?.split('\n')]));
  for (const { callFrame: frame } of nodes) {
    if (!frame.url.endsWith('/background.js')) continue;
    const entry = map.findEntry(frame.lineNumber, frame.columnNumber) as Partial<SourceMapping>;
    const { originalSource, originalLine = 0 } = entry;
    if (!originalSource) continue;
    const line = lines.get(originalSource)?.[originalLine] ?? '';
    const name =
      /^\s*(?:(?:export|private|static|async|function\*?|const|readonly|get) )*(#?\w+) ?[(<=]/.exec(line);
    frame.functionName =
      name && !/^(if|for|return|await)$/.test(name[1]!) ? name[1]! : line.trim().slice(0, 50);
    frame.url = originalSource.replace(/^.*?\b(?=(extension|shared|node_modules)\/)/, '');
    frame.lineNumber = originalLine;
    frame.columnNumber = 0;
  }
}

function topFunctions({ nodes, samples = [], timeDeltas = [] }: Profile): string {
  const names = new Map(
    nodes.map(({ id, callFrame: { functionName, url, lineNumber } }) => [
      id,
      `${functionName.replaceAll('|', '\\|')}${url && ` (${url}:${lineNumber + 1})`}`,
    ]),
  );
  const self = new Map<string, number>();
  for (const [n, id] of samples.entries()) {
    const name = names.get(id)!;
    self.set(name, (self.get(name) ?? 0) + (timeDeltas[n + 1] ?? 0) / 1000);
  }
  const idle = self.get('(idle)') ?? 0;
  self.delete('(idle)');
  const busy = [...self.values()].reduce((sum, ms) => sum + ms, 0);
  const top = [...self].sort((a, b) => b[1] - a[1]).slice(0, TOP);
  return table([
    [`Function (${round(busy)} ms busy, ${round(idle)} ms idle)`, 'Self time', 'Share'],
    ...top.map(([name, ms]) => [name, `${round(ms)} ms`, `${round((ms / busy) * 100)}%`]),
  ]);
}

async function startSampling(session: CDPSession): Promise<void> {
  // A worker that waits for the debugger must get all of these before it is let go, so none waits for a reply.
  await Promise.all([
    session.send('Profiler.enable'),
    session.send('Profiler.setSamplingInterval', { interval: SAMPLE_MICROSECONDS }),
    session.send('Profiler.start'),
    session.send('Runtime.runIfWaitingForDebugger'),
  ]);
}

/** Writes CPU profiles of Chromium's background, and prints the functions that took the most time. */
export class Profiler {
  private constructor(
    private readonly dir: string,
    private readonly build: Awaited<ReturnType<typeof buildWithMap>>,
  ) {}

  static async open(dir: string): Promise<Profiler> {
    await mkdir(dir, { recursive: true });
    return new Profiler(dir, await buildWithMap());
  }

  during<Value>(chain: Chain, name: string, work: () => Promise<Value>): Promise<Value> {
    return inspectBackground(chain.browser, async (session) => {
      await startSampling(session);
      const value = await work();
      await this.#save(chain, name, session);
      return value;
    });
  }

  /** `work` stops the background and wakes it. A worker that has a debugger waits for it before its first line. */
  duringRestart(chain: Chain, name: string, work: () => Promise<unknown>): Promise<void> {
    return inspectBackground(chain.browser, async (session) => {
      await session.send('Inspector.enable');
      const restarted = new Promise((resolve) => session.once('Inspector.targetReloadedAfterCrash', resolve));
      await Promise.all([work(), restarted.then(() => startSampling(session))]);
      await this.#save(chain, name, session);
    });
  }

  async #save({ profileDir }: Chain, name: string, session: CDPSession): Promise<void> {
    const { profile } = await session.send('Profiler.stop');
    const running = await readFile(join(profileDir, 'chromium-extension', 'background.js'), 'utf8');
    if (running === this.build.code) renameFrames(profile, this.build.map);
    else progress('The running background is not the one that was mapped, so its names stay minified.');
    const path = join(this.dir, `${name}.cpuprofile`);
    await writeFile(path, JSON.stringify(profile));
    console.log(`\n### ${path}\n\n${topFunctions(profile)}\n`);
  }
}
