import { parse, stringify, TomlError } from 'smol-toml';
import { type ConfigFormat, lineEndOf, SERVER_NAME } from './format.ts';

const SERVERS_KEY = 'mcp_servers';
const HEADER_START = `^\\s*\\[\\s*["']?${SERVERS_KEY}["']?\\s*\\.\\s*["']?${SERVER_NAME}["']?\\s*`;
const HEADER = new RegExp(`${HEADER_START}\\]`);
/** The entry's own table, or one within it. */
const ANY_HEADER = new RegExp(`${HEADER_START}[.\\]]`);

const parseToml = (text: string): object => parse(text, { integersAsBigInt: 'asNeeded' });

/** No TOML library keeps comments, so the text is edited by statement. */
export const tomlFormat: ConfigFormat = {
  serversKey: SERVERS_KEY,
  fields: (launch) => launch,

  parse(text) {
    try {
      return parseToml(text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The library's own message quotes the file, which may hold keys.
      throw new Error(`it is not valid TOML (line ${error.line}, column ${error.column})`);
    }
  },

  edit(text, fields) {
    const eol = lineEndOf(text);
    const statements = statementsOf(text === '' || text.endsWith('\n') ? text : text + eol);
    if (!statements.some((statement) => HEADER.test(statement))) {
      statements.push(`${text.trim() ? eol : ''}[${SERVERS_KEY}.${SERVER_NAME}]${eol}`);
    }
    const start = statements.findIndex((statement) => HEADER.test(statement)) + 1;
    const length = statements.slice(start).findIndex((statement) => /^\s*\[/.test(statement));
    const body = statements.splice(start, length < 0 ? Infinity : length);
    for (const [name, value] of Object.entries(fields).reverse()) {
      const line = stringify({ [name]: value }).trim() + eol;
      const index = body.findIndex((statement) => name in parseToml(statement));
      if (index < 0) body.unshift(line);
      else body[index] = line;
    }
    return statements.toSpliced(start, 0, ...body).join('');
  },

  remove(text) {
    const kept: string[] = [];
    let isInside = false;
    // Comments and blank lines after the entry's last value belong to what follows.
    let trailing: string[] = [];
    for (const statement of statementsOf(text.endsWith('\n') ? text : text + lineEndOf(text))) {
      if (/^\s*\[/.test(statement)) {
        const wasInside = isInside;
        isInside = ANY_HEADER.test(statement);
        if (isInside && !wasInside && kept.at(-1)?.trim() === '') kept.pop();
      }
      if (!isInside) kept.push(...trailing.splice(0), statement);
      else trailing = /^\s*(?:#|$)/.test(statement) ? [...trailing, statement] : [];
    }
    return [...kept, ...trailing].join('');
  },
};

/** The lines, with those of a value that spans several joined. */
function statementsOf(text: string): string[] {
  const statements: string[] = [];
  let pending = '';
  for (const line of text.match(/[^\n]*\n/g) ?? []) {
    pending += line;
    try {
      parseToml(pending);
      statements.push(pending);
      pending = '';
    } catch {
      // The value goes on in the next line.
    }
  }
  return pending ? [...statements, pending] : statements;
}
