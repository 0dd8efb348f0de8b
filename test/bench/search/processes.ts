import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';

const TICKS_PER_SECOND = 100;
const QUIET = { coreShare: 0.05, seconds: 3, giveUpSeconds: 1200 };

/** The first that fits a command line names the process. Firefox's extensions count as other processes. */
const ROLES: [role: string, sign: RegExp][] = [
  ['background', /--extension-process/],
  ["browser's network service", /NetworkService/],
  ["browser's storage service", /StorageService/],
  ["browser's other processes", /--type=|-contentproc/],
];

/** A process may end between two reads. */
function readProc(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function statOf(path: string) {
  const stat = readProc(path, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    stat,
    group: Number(fields[2]),
    seconds: (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND,
  };
}

/** The profiler's own thread is never quiet, and is no part of what is measured. */
function samplerSeconds(pid: string): number {
  const threads = readdirSync(`/proc/${pid}/task`).map((thread) => statOf(`${pid}/task/${thread}`));
  return threads.find(({ stat }) => stat.includes('v8:ProfEv'))?.seconds ?? 0;
}

/** The browser's process group, from Linux's /proc. Starting `ps` from this large process would be felt. */
export function browserProcesses(browser: Browser) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const { group, seconds } = statOf(pid);
      if (group !== browser.process()?.pid) return [];
      const commandLine = readProc(pid, 'cmdline');
      const role = ROLES.find(([, sign]) => sign.test(commandLine))?.[0] ?? "browser's main process";
      return {
        pid,
        role,
        cpuSeconds: seconds - (role === 'background' ? samplerSeconds(pid) : 0),
        megabytes: (Number(/VmRSS:\s*(\d+)/.exec(readProc(pid, 'status'))?.[1] ?? 0) * 1024) / 1e6,
      };
    });
}

/** Gives a function that tells the processor seconds used since now, by role. */
function browserCpuMeter(browser: Browser) {
  const before = new Map(browserProcesses(browser).map(({ pid, cpuSeconds }) => [pid, cpuSeconds]));
  return () => {
    const used: Record<string, number> = {};
    for (const { pid, role, cpuSeconds } of browserProcesses(browser))
      used[role] = (used[role] ?? 0) + cpuSeconds - (before.get(pid) ?? 0);
    return used;
  };
}

/** As `browserCpuMeter`, with this process too. */
export function cpuMeter(browser: Browser) {
  const [ofBrowser, start] = [browserCpuMeter(browser), process.cpuUsage()];
  return (): Record<string, number> => {
    const { user, system } = process.cpuUsage(start);
    return { ...ofBrowser(), 'stand-in and benchmark': (user + system) / 1e6 };
  };
}

/** The seconds until the browser's processes fell quiet, or Infinity if they never did. */
export async function untilQuiet(browser: Browser): Promise<number> {
  const start = performance.now();
  const meter = browserCpuMeter(browser);
  const samples = [{ at: 0, used: 0 }];
  while (samples.length < QUIET.giveUpSeconds) {
    await sleep(1000);
    const used = Object.values(meter()).reduce((sum, seconds) => sum + seconds, 0);
    const first = samples.at(-QUIET.seconds);
    if (first && used - first.used <= QUIET.coreShare * QUIET.seconds) return first.at;
    samples.push({ at: (performance.now() - start) / 1000, used });
  }
  return Infinity;
}
