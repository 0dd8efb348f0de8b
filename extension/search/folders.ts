import { ToolError } from '../../shared/errors.ts';
import type { Folder, FolderRole } from '../mail/model.ts';
import { filtersOf, type Query } from './query/query.ts';
import { fold } from '../text-index/tokens.ts';

const ROLES = new Map<string, FolderRole>([
  ['inbox', 'inbox'],
  ['sent', 'sent'],
  ['drafts', 'drafts'],
  ['draft', 'drafts'],
  ['archive', 'archive'],
  ['junk', 'junk'],
  ['spam', 'junk'],
  ['trash', 'trash'],
  ['bin', 'trash'],
]);
/** Gmail has labels of these names, which are keywords here. */
const KEYWORD_LABELS = ['unread', 'read', 'starred', 'important'];

const caseless = (path: string): string => path.normalize('NFC').toLowerCase();
/** Gmail's search box writes the label "Work/Q1 plans" as work-q1-plans. */
const dashed = (path: string): string => fold(path).replace(/[\s/&-]+/g, '-');

export function foldersNamed(folders: readonly Folder[], name: string): Folder[] {
  const role = ROLES.get(name.toLowerCase());
  const exact = folders.filter((folder) => folder.role === role || caseless(folder.path) === caseless(name));
  return exact.length > 0 ? exact : folders.filter((folder) => dashed(folder.path) === dashed(name));
}

/** A folder need exist in only one of the accounts. */
export function checkFolders(accounts: { folders: readonly Folder[] }[], query: Query): void {
  const all = accounts.flatMap((account) => account.folders);
  for (const { filter } of filtersOf(query)) {
    if (filter.kind !== 'folder') continue;
    const name = filter.name.toLowerCase();
    if (ROLES.has(name) || foldersNamed(all, name).length > 0) continue;
    const near = all.filter(({ path }) => dashed(path).includes(dashed(name))).map(({ path }) => `"${path}"`);
    let hint = 'list_folders gives the paths. Put one with spaces in quotes.';
    if (near.length > 0) hint = `Similar paths: ${[...new Set(near)].slice(0, 5).join(', ')}.`;
    if (KEYWORD_LABELS.includes(name)) hint = `Use is:${name}.`;
    throw new ToolError('not_found', `There is no folder "${filter.name}".`, hint);
  }
}

/** Spam, trash and the folders within them, less those that the query asks for. */
export function foldersLeftOut(folders: readonly Folder[], query: Query): Folder[] {
  const asked = filtersOf(query).flatMap(({ filter, negated }) => (negated ? [] : filter));
  if (asked.some(({ kind }) => kind === 'anywhere')) return [];
  const named = asked.flatMap((filter) =>
    filter.kind === 'folder' ? foldersNamed(folders, filter.name) : [],
  );
  const bins = folders.filter(({ role }) => role === 'junk' || role === 'trash');
  return folders.filter(
    (folder) =>
      !named.includes(folder) && bins.some((bin) => bin === folder || folder.path.startsWith(`${bin.path}/`)),
  );
}
