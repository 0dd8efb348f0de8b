import { isUtf8 } from 'node:buffer';
import { access, constants, readlink, realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createFile, readIfPresent, replaceFile } from '../files.ts';
import { type ConfigFormat, type Launch, launchSchema, SERVER_NAME, type ConfigTable } from './format.ts';

const BOM = '\ufeff';
const BACKUP = '.mailsill-backup';

interface Config {
  /** Null if there is no file yet. */
  bytes: Buffer | null;
  bom: string;
  text: string;
  root: ConfigTable;
  servers: ConfigTable;
  entry: ConfigTable;
}

/** A change to a config file that has been checked and not yet written. */
interface Edit {
  path: string;
  before: Buffer | null;
  after: string;
}

function tableAt(value: unknown, name: string): ConfigTable {
  if (value === undefined) return {};
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return { ...value };
  throw new Error(`${name} is not an object`);
}

async function readConfig(path: string, format: ConfigFormat): Promise<Config> {
  const bytes = await readIfPresent(path);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw new Error('it is not saved as UTF-8');
  const content = bytes?.toString() ?? '';
  const bom = content.startsWith(BOM) ? BOM : '';
  const text = content.slice(bom.length);
  const root = tableAt(format.parse(text), 'its content');
  const servers = tableAt(root[format.serversKey], `"${format.serversKey}"`);
  return { bytes, bom, text, root, servers, entry: tableAt(servers[SERVER_NAME], `"${SERVER_NAME}"`) };
}

/** How the file starts the relay today, if it does. */
export async function readEntry(path: string, format: ConfigFormat): Promise<Launch | null> {
  return launchSchema.safeParse((await readConfig(path, format)).entry).data ?? null;
}

/** Null if the file is right already. Throws, saying why, if it cannot be changed safely. */
export async function planEdit(path: string, format: ConfigFormat, launch: Launch): Promise<Edit | null> {
  const { bytes, bom, text, root, servers, entry } = await readConfig(path, format);
  const changes = Object.fromEntries(
    Object.entries(format.fields(launch)).filter(([name, value]) => !isDeepStrictEqual(entry[name], value)),
  );
  if (Object.keys(changes).length === 0) return null;
  if ('url' in entry) throw new Error(`it has a remote server named "${SERVER_NAME}"`);
  const expected = { ...root, [format.serversKey]: { ...servers, [SERVER_NAME]: { ...entry, ...changes } } };
  const edited = checked(format, () => format.edit(text, changes), [expected]);
  if (edited !== null) return { path, before: bytes, after: bom + edited };
  throw new Error(`"${format.serversKey}" is written twice, or in a form that cannot be added to safely`);
}

/** Null if the file has no entry. Throws, saying why, if it cannot be changed safely. */
export async function planRemoval(path: string, format: ConfigFormat): Promise<Edit | null> {
  const { bytes, bom, text, root, servers } = await readConfig(path, format);
  if (!(SERVER_NAME in servers)) return null;
  const without = (table: ConfigTable, key: string): ConfigTable =>
    Object.fromEntries(Object.entries(table).filter(([name]) => name !== key));
  const others = without(servers, SERVER_NAME);
  const isLast = Object.keys(others).length === 0;
  // The first backup tells whether the table of servers came with the entry.
  const original = await readConfig(path + BACKUP, format).catch(() => null);
  const withServers = isLast && Boolean(original?.bytes) && original?.root[format.serversKey] === undefined;
  const expected = [
    { ...root, [format.serversKey]: others },
    ...(isLast ? [without(root, format.serversKey)] : []),
  ];
  const edited = checked(format, () => format.remove(text, withServers), expected);
  if (edited !== null) return { path, before: bytes, after: bom + edited };
  throw new Error(`"${SERVER_NAME}" is written twice, or in a form that cannot be taken out safely`);
}

/** The edited text if it means one of the things expected, and otherwise null. */
function checked(format: ConfigFormat, edit: () => string, expected: ConfigTable[]): string | null {
  try {
    const edited = edit();
    // Cloning evens out the prototypes that parsers give their objects.
    const meaning: unknown = structuredClone(format.parse(edited));
    return expected.some((each) => isDeepStrictEqual(meaning, structuredClone(each))) ? edited : null;
  } catch {
    return null;
  }
}

/** Gives the path of the backup, if there was a file to back up. */
export async function applyEdit({ path, before, after }: Edit): Promise<string | null> {
  // A config that is a link into someone's dotfiles stays a link.
  const target = await realpath(path).catch(async () =>
    resolve(dirname(path), await readlink(path).catch(() => path)),
  );
  if (!before) {
    await replaceFile(target, after);
    return null;
  }
  await access(target, constants.W_OK).catch(() => Promise.reject(new Error('it is read-only')));
  let backup = path + BACKUP;
  for (let number = 2; !(await createFile(backup, before)); number++) backup = `${path}${BACKUP}-${number}`;
  if (!(await readIfPresent(target))?.equals(before)) throw new Error('another program has just changed it');
  await replaceFile(target, after, (await stat(target)).mode & 0o777);
  return backup;
}
