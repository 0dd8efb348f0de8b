// Three real agent programs, each installed from npm and run in a home of its own against a scripted model.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ROOT } from '../demo/build-extension.ts';
import { exclusively } from '../demo/lock.ts';
import { run } from '../demo/run.ts';
import { anthropic, gemini, responses, type Dialect } from './dialects.ts';

const PACKAGES = ['@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.3', '@google/gemini-cli@0.72.0'];
const CACHE = join(ROOT, 'node_modules', '.cache', 'mailsill', 'agents');
const installed = (path: string) => join(CACHE, 'node_modules', path);

export interface Program {
  dialect: Dialect;
  command: string[];
  /** Its settings before `mailsill setup` adds to them, by their paths in its home. */
  files(url: string): Record<string, string>;
  env(url: string): Record<string, string>;
}

const PROMPT = 'Read my mail.';

/** By their names for `setup --client`. */
export const PROGRAMS: Record<string, Program> = {
  'claude-code': {
    dialect: anthropic,
    command: [
      installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
      '-p',
      PROMPT,
      '--allowedTools',
      'mcp__mailsill',
    ],
    files: () => ({}),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'none',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
  },
  codex: {
    dialect: responses,
    command: [
      process.execPath,
      installed('@openai/codex/bin/codex.js'),
      'exec',
      '--skip-git-repo-check',
      PROMPT,
    ],
    files: (url) => ({
      '.codex/config.toml': [
        'model_provider = "scripted"',
        'check_for_update_on_startup = false',
        '[analytics]\nenabled = false',
        `[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"`,
      ].join('\n'),
    }),
    env: () => ({}),
  },
  gemini: {
    dialect: gemini,
    command: [process.execPath, installed('.bin/gemini'), '-p', PROMPT, '--model', 'gemini-2.5-pro'],
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        // The person's answer to "allow this server's tools?"
        mcpServers: { mailsill: { trust: true } },
      }),
    }),
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'none',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
  },
};

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

/** Together they are several hundred MB, so they are no dependencies of the project. */
export function installPrograms(): Promise<void> {
  const mark = PACKAGES.join(' ').replaceAll('/', '-');
  return exclusively(CACHE, async () => {
    if (existsSync(join(CACHE, mark))) return;
    await writeFiles(CACHE, { 'package.json': '{ "private": true }' });
    await run('npm', [
      'install',
      '--prefix',
      CACHE,
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
      ...PACKAGES,
    ]);
    await writeFiles(CACHE, { [mark]: '' });
  });
}
