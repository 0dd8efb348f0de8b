import { chmod, lstat, mkdtemp, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { applyEdit, planEdit, planRemoval, readEntry } from './config-file.ts';
import { jsonFormat } from './json-format.ts';
import { tomlFormat } from './toml-format.ts';

const json = jsonFormat('mcpServers');
const launch = {
  command: 'C:\\Program Files\\nodejs\\node.exe',
  args: ['C:\\Users\\Zoë "Z" O\'Neil\\mailsill.js', '--config-dir', '$HOME & more'],
};

async function fileWith(content: string | Buffer) {
  const folder = await mkdtemp(join(tmpdir(), 'mailsill-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'config'), content);
  return join(folder, 'config');
}

const OTHERS = `{
\t// Mine
\t"theme": "dark", /* for now */
\t"big": 12345678901234567890,
\t"mcpServers": {
\t\t"other": { "command": "x", "args": [1.0,2] }, // keep
\t},
}
`;
const TOML = `# Mine
note = """
[mcp_servers.mailsill]
"""
big = 9007199254740993
when = 2026-03-01

[mcp_servers.other] # keep
command = 'x'`;
const windows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

test.for([
  ['an empty file', json, ''],
  ['only a comment', json, '// Nothing yet'],
  ['an empty object', json, '{}'],
  ['one line', json, '{"a":1,"mcpServers":{"other":{"command":"x"}}}'],
  ['no servers', json, '{\n    "a": [1,2], // one\n    "b": 2 // two\n}'],
  ['comments, tabs and trailing commas', json, OTHERS],
  ['the same from Windows', json, windows(OTHERS)],
  ['empty TOML', tomlFormat, ''],
  ['TOML', tomlFormat, TOML],
  ['TOML from Windows', tomlFormat, windows(TOML)],
] as const)('%s: only adds, only once, and takes it out again', async ([, format, before]) => {
  const path = await fileWith(before);
  const backup = await applyEdit((await planEdit(path, format, launch))!);
  const after = await readFile(path, 'utf8');
  expect(await readEntry(path, format)).toEqual(launch);
  expect(await readFile(backup!, 'utf8')).toBe(before);
  expect(await planEdit(path, format, launch)).toBeNull();

  // What was there is the text before and after one insertion.
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  expect(after.slice(after.length - (before.length - shared))).toBe(before.slice(shared));
  expect(after).not.toMatch(before.includes('\r\n') ? /[^\r]\n/ : /\r/);

  await applyEdit((await planRemoval(path, format))!);
  expect(await planRemoval(path, format)).toBeNull();
  // A file that held nothing gains braces, and a TOML file its last line end.
  const restored = (await readFile(path, 'utf8')).trimEnd();
  expect(before.includes('{') ? restored : restored.replace(/\s*\{\}$/, '')).toBe(before.trimEnd());
});

test.for([
  [json, '{"mcpServers": {"mailsill": {"command": "npx", "args": ["-y"], /* keep */ "env": {"A": "keep"}}}}'],
  [
    tomlFormat,
    '[mcp_servers."mailsill"]\ncommand = "npx"\nargs = [\n  "-y",\n]\n# keep\n[mcp_servers.mailsill.env]\nA = "keep"\n',
  ],
] as const)(
  "an old entry is brought up to date, and keeps the person's settings",
  async ([format, before]) => {
    const path = await fileWith(before);
    await applyEdit((await planEdit(path, format, launch))!);
    expect(await readEntry(path, format)).toEqual(launch);
    expect((await readFile(path, 'utf8')).match(/keep/g)).toHaveLength(2);
  },
);

test.for([
  [json, '{\n"a": 1\n"b": 2}', 'comma expected on line 3'],
  [json, '[]', 'not an object'],
  [json, '{"mcpServers": []}', '"mcpServers" is not an object'],
  [json, '{"mcpServers": {"a": {}}, "mcpServers": {}}', 'written twice'],
  [json, Buffer.from('\ufeff{}', 'utf16le'), 'UTF-8'],
  [json, Buffer.from('{"name": "Zoë"}', 'latin1'), 'UTF-8'],
  [tomlFormat, 'a = 1\nkey = "secret', /^it is not valid TOML \(line 2, column \d+\)$/],
  [tomlFormat, 'mcp_servers = { other = { command = "x" } }', 'cannot be added to safely'],
] as const)('a file that cannot be edited says why (%#)', async ([format, content, reason]) => {
  await expect(planEdit(await fileWith(content), format, launch)).rejects.toThrow(reason);
});

test.for([
  [json, '{"mcpServers": {"a": 1, /* keep */ "mailsill": {}}}', '{"mcpServers": {"a": 1 /* keep */}}'],
  [json, '{"mcpServers": { // keep\n"mailsill": {} , "a": 1}}', '{"mcpServers": { // keep\n  "a": 1}}'],
  [json, '{"mcpServers": {\n"mailsill": {}\n}}', '{"mcpServers": {}}'],
  [
    tomlFormat,
    'a = 1\n\n[mcp_servers.mailsill]\ncommand = "x"\n\n[mcp_servers.mailsill.env]\nA = "b"\n\n# keep\n[mcp_servers.mailsill2]\n',
    'a = 1\n\n# keep\n[mcp_servers.mailsill2]\n',
  ],
] as const)('an entry that was written by hand is taken out too (%#)', async ([format, before, after]) =>
  expect((await planRemoval(await fileWith(before), format))?.after).toBe(after),
);

test('a link stays a link, permissions stay, and no backup is overwritten', async () => {
  const target = await fileWith('{}');
  await chmod(target, 0o664);
  const path = `${target}-link`;
  await symlink(target, path);
  const first = await applyEdit((await planEdit(path, json, launch))!);
  await applyEdit((await planEdit(path, json, { ...launch, command: 'node' }))!);
  expect((await lstat(path)).isSymbolicLink()).toBe(true);
  expect((await stat(target)).mode & 0o777).toBe(0o664);
  expect(await readFile(first!, 'utf8')).toBe('{}');
});

test('a change that another program made meanwhile is not lost', async () => {
  const path = await fileWith('{}');
  const edit = await planEdit(path, json, launch);
  await writeFile(path, '{"new": 1}');
  await expect(applyEdit(edit!)).rejects.toThrow('just changed');
  expect(await readFile(path, 'utf8')).toBe('{"new": 1}');
});
