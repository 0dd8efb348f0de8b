// A minimal MCP server over the database that fts5.ts builds. Its one tool does the work of search_emails.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { BenchQuery } from './queries.ts';
import { openSqlite } from './sqlite.ts';

const CONDITIONS = {
  match: 'words MATCH :match',
  sender: 'sender = :sender',
  after: 'date >= :after',
  before: 'date < :before',
};

const db = openSqlite(process.argv[2]!, { readonly: true });
db.exec('PRAGMA cache_size = -64000; PRAGMA mmap_size = 2000000000; PRAGMA temp_store = MEMORY');
const statements = new LRUCache<string, any>({ max: 50, memoMethod: (sql) => db.prepare(sql) });

/**
 * One pass over the matches finds each thread's best message, and the totals are sums over the threads. Beside
 * `min`, SQLite takes `id` from the row that has the minimum. Without words, the newest is the best.
 */
function bestThreads(query: BenchQuery['fts5']) {
  const where = Object.entries(CONDITIONS).flatMap(([name, sql]) => (name in query ? sql : []));
  const [score, source] = query.match
    ? ['rank', 'words CROSS JOIN messages ON id = words.rowid']
    : ['-date', 'messages'];
  const sql = `
    WITH threads AS MATERIALIZED (
      SELECT id, min(${score}) AS score, count(*) AS matches
      FROM ${source} WHERE ${where.join(' AND ')} GROUP BY +thread
    ), page AS (SELECT * FROM threads ORDER BY score LIMIT 25)
    SELECT id, thread AS thread_id, author AS "from", subject, date, matches AS match_count,
      (SELECT sum(matches) FROM threads) AS total, (SELECT count(*) FROM threads) AS total_threads
    FROM page CROSS JOIN messages USING (id) CROSS JOIN texts USING (id) ORDER BY score`;
  return statements.memo(sql).all(query);
}

/** For the page's rows alone. A seek would expand a prefix again for each row, so a prefix takes one pass instead. */
function snippetsOf(ids: number[], match?: string): Map<number, string> {
  const listed = 'IN (SELECT value FROM json_each(:ids))';
  const sql = match
    ? `SELECT rowid, snippet(words, 3, '', '', '…', 30) FROM words
       WHERE words MATCH :match AND ${match.includes('*') ? '+' : ''}rowid ${listed}`
    : `SELECT id, substr(body, 1, 200) FROM texts WHERE id ${listed}`;
  const rows = statements
    .memo(sql)
    .raw()
    .all({ ids: JSON.stringify(ids), match });
  return new Map(rows);
}

function search(query: BenchQuery['fts5']) {
  const rows = bestThreads(query);
  const snippets = snippetsOf(
    rows.map(({ id }) => id),
    query.match,
  );
  const results = rows.map(({ id, thread_id, from, subject, date, match_count }) => {
    const received_at = new Date(date).toISOString();
    return { id, thread_id, from, subject, received_at, match_count, snippet: snippets.get(id) };
  });
  return { total: rows[0]?.total ?? 0, total_threads: rows[0]?.total_threads ?? 0, results };
}

const [text, time] = [z.string().optional(), z.number().optional()];
const server = new McpServer({ name: 'fts5', version: '1' });
server.registerTool(
  'search_emails',
  { inputSchema: { match: text, sender: text, after: time, before: time } },
  (query) => ({ content: [{ type: 'text', text: JSON.stringify(search(query)) }] }),
);
await server.connect(new StdioServerTransport());
