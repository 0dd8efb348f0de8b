import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PACKAGE = 'better-sqlite3@12.11.1';
/** The addon fits one version of Node's interface, and every checkout shares it. */
const HOME = join(homedir(), '.cache', 'mailsill-bench', `sqlite-${process.versions.modules}`);

/** better-sqlite3 is installed on first use. It can compile for minutes, so it is no dependency of the project. */
export function openSqlite(path: string, options = {}) {
  const installed = join(HOME, PACKAGE);
  if (!existsSync(installed)) {
    console.error(`Installing ${PACKAGE} in ${HOME}. This can take minutes.`);
    mkdirSync(HOME, { recursive: true });
    writeFileSync(join(HOME, 'package.json'), '{ "private": true }');
    execFileSync('npm', ['install', '--prefix', HOME, '--no-audit', '--no-fund', PACKAGE], {
      stdio: ['ignore', 2, 2],
    });
    writeFileSync(installed, '');
  }
  const Database = createRequire(installed)('better-sqlite3');
  return new Database(path, options);
}

export function sqliteVersion(): string {
  const db = openSqlite(':memory:');
  const version = db.prepare('SELECT sqlite_version()').pluck().get();
  db.close();
  return `SQLite ${version}`;
}
