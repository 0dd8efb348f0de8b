import { hash32 } from './hash.ts';
import type { Flags, Folder, Role } from './types.ts';

const SYSTEM: Record<Role, string> = {
  inbox: 'Inbox',
  sent: 'Sent',
  drafts: 'Drafts',
  spam: 'Spam',
  trash: 'Trash',
  archive: 'Archive',
};
const CATEGORIES = {
  personal: 'Category Personal',
  social: 'Category Social',
  promo: 'Category Promotions',
  notification: 'Category Updates',
  group: 'Category Forums',
};
const ALIASES = new Map([
  ['draft', 'drafts'],
  ['bin', 'trash'],
  ['junk', 'spam'],
  ['archived', 'archive'],
]);
const FLAG_LABELS = ['unread', 'starred', 'important', 'answered'] as const;
/** Takeout writes these, but Gmail lists none of them as a label. */
const NO_FOLDER = /^(|opened|unread|starred|important|answered|category (purchases|travel|bills|finance))$/;
const HOME_ORDER: Role[] = ['trash', 'spam', 'drafts', 'inbox', 'sent'];

export const isUserFolder = (folder: Folder): boolean => !folder.role && !folder.category;

export const hasRole = ({ folders }: { folders: readonly Folder[] }, role: Role): boolean =>
  folders.some((folder) => folder.role === role);

export function flagsOf(labels: readonly string[]): Flags {
  const flags = { unread: false, starred: false, important: false, answered: false };
  for (const flag of FLAG_LABELS) flags[flag] = labels.some((label) => label.toLowerCase() === flag);
  return flags;
}

/** The folders of one mailbox. Names match in any case, as in both webmails. */
export class Folders {
  readonly #byName = new Map<string, Folder>();
  readonly #ids = new Set<number>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    for (const [role, name] of Object.entries(SYSTEM)) this.#put({ name, role: role as Role });
    for (const [category, name] of Object.entries(CATEGORIES)) this.#put({ name, category });
    this.#onChange = onChange;
  }

  get all(): Folder[] {
    return [...this.#byName.values()];
  }

  find(name: string): Folder | undefined {
    const lower = name.toLowerCase();
    return this.#byName.get(ALIASES.get(lower) ?? lower);
  }

  parentOf({ name }: Folder): Folder | undefined {
    return name.includes('/') ? this.find(name.slice(0, name.lastIndexOf('/'))) : undefined;
  }

  /** Creates the folder, and those above it, where they are missing. */
  ensure(name: string): Folder {
    const found = this.find(name);
    if (found) return found;
    this.#ensureParent(name);
    const folder = this.#put({ name });
    this.#onChange();
    return folder;
  }

  /** The folders that a list of labels names; flags and "Archived" name none. */
  resolve(labels: readonly string[]): Folder[] {
    const named = labels.filter((label) => !NO_FOLDER.test(label.toLowerCase()));
    return [...new Set(named.map((name) => this.ensure(name)))].filter(({ role }) => role !== 'archive');
  }

  homeOf(folders: readonly Folder[]): Folder {
    const role = HOME_ORDER.find((candidate) => hasRole({ folders }, candidate));
    return role ? this.ensure(role) : (folders.find(isUserFolder) ?? this.ensure('archive'));
  }

  /** A folder of the user's and those below it. */
  subtree(name: string): Folder[] {
    const top = this.find(name);
    if (!top || !isUserFolder(top)) throw new Error(`There is no folder of the user's named "${name}".`);
    return this.all.filter((folder) => folder === top || folder.name.startsWith(`${top.name}/`));
  }

  rename(name: string, newName: string): Folder[] {
    const renamed = this.subtree(name);
    if (this.find(newName)) throw new Error(`A folder named "${newName}" exists already.`);
    this.delete(renamed);
    for (const folder of renamed) {
      folder.name = newName + folder.name.slice(name.length);
      this.#byName.set(folder.name.toLowerCase(), folder);
    }
    this.#ensureParent(newName);
    return renamed;
  }

  delete(folders: readonly Folder[]): void {
    for (const folder of folders) this.#byName.delete(folder.name.toLowerCase());
    this.#onChange();
  }

  #ensureParent(name: string): void {
    const slash = name.lastIndexOf('/');
    if (slash > 0) this.ensure(name.slice(0, slash));
  }

  #put(fields: Omit<Folder, 'id'>): Folder {
    let id = hash32(fields.name);
    while (this.#ids.has(id)) id++;
    this.#ids.add(id);
    const folder = { id, ...fields };
    this.#byName.set(folder.name.toLowerCase(), folder);
    return folder;
  }
}
