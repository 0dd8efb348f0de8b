import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Computer, settingsFolder } from '../platform.ts';
import { CLIENT_IDS, type ClientId } from './client-ids.ts';
import type { ConfigFormat } from './format.ts';
import { jsonFormat } from './json-format.ts';
import { tomlFormat } from './toml-format.ts';

/** An agent program, and the file in which it keeps the person's MCP servers. */
export interface AgentProgram {
  id: ClientId;
  name: string;
  path: string;
  format: ConfigFormat;
  present: boolean;
}

const mcpServers = jsonFormat('mcpServers');

export function findClients(platform: Computer): AgentProgram[] {
  const { home, env } = platform;
  /** `folder` is the one whose presence shows that the program is installed, if not the file's own. */
  const known: Record<ClientId, { name: string; path: string; format?: ConfigFormat; folder?: string }> = {
    'claude-desktop': {
      name: 'Claude Desktop',
      path: join(claudeDesktopFolder(platform), 'claude_desktop_config.json'),
    },
    'claude-code': {
      name: 'Claude Code',
      path: join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
      folder: env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
    },
    cursor: { name: 'Cursor', path: join(home, '.cursor', 'mcp.json') },
    vscode: {
      name: 'VS Code',
      path: join(settingsFolder(platform), 'Code', 'User', 'mcp.json'),
      format: jsonFormat('servers', { type: 'stdio' }),
    },
    codex: {
      name: 'Codex',
      path: join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
      format: tomlFormat,
    },
    gemini: { name: 'Gemini CLI', path: join(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json') },
  };
  return CLIENT_IDS.map((id) => {
    const { name, path, format = mcpServers, folder = dirname(path) } = known[id];
    return { id, name, path, format, present: existsSync(path) || existsSync(folder) };
  });
}

/** Installed from the Microsoft Store, it reads a private copy of the settings folder. */
function claudeDesktopFolder(platform: Computer): string {
  const packages = join(platform.env.LOCALAPPDATA || join(platform.home, 'AppData', 'Local'), 'Packages');
  const packaged = (platform.os === 'win32' && existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', 'Claude'))
    .find((folder) => existsSync(folder));
  return packaged ?? join(settingsFolder(platform), 'Claude');
}
