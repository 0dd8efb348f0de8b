import { parse, stringify, TomlError } from 'smol-toml';
import { type ConfigFormat, lineEndOf, SERVER_NAME } from './format.ts';

const SERVERS_KEY = 'mcp_servers';
const HEADER = new RegExp(`^\\s*\\[\\s*["']?${SERVERS_KEY}["']?\\s*\\.\\s*["']?${SERVER_NAME}["']?\\s*\\]`);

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
