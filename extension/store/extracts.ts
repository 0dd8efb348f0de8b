import type { ExtractRow } from './records.ts';
import type { AccountDatabase } from './schema.ts';

/** For each account. A text that is longer still is kept alone. */
const MOST_CHARACTERS = 20_000_000;
/** What a row is counted as beside its text, which bounds their number too. */
const ROW_CHARACTERS = 2000;

interface Entry {
  id: [key: number, index: number];
  characters: number;
  serial: number;
}

/** The text of the attachments that agents have read. The oldest gives way, and is extracted again when it is needed. */
export class Extracts {
  /** Oldest first. It may still list rows that have gone with their messages. */
  private entries: Entry[] | null = null;

  constructor(private readonly table: AccountDatabase['extracts']) {}

  async get(key: number, index: number): Promise<ExtractRow | undefined> {
    const row = await this.table.get([key, index]).catch(() => undefined);
    return typeof row?.text === 'string' ? row : undefined;
  }

  /** Comes before these rows are stored, and numbers them. */
  async makeRoomFor(rows: ExtractRow[]): Promise<void> {
    if (rows.length === 0) return;
    const stored = (this.entries ??= await this.list());
    let serial = stored.at(-1)?.serial ?? 0;
    for (const row of rows) row.serial = ++serial;
    const isReplaced = ({ id }: Entry): boolean =>
      rows.some(({ key, index }) => key === id[0] && index === id[1]);
    const entries = [...stored.filter((entry) => !isReplaced(entry)), ...rows.map(entryOf)];
    let characters = entries.reduce((sum, entry) => sum + entry.characters, 0);
    let old = 0;
    while (characters > MOST_CHARACTERS && old < entries.length - rows.length)
      characters -= entries[old++]?.characters ?? 0;
    await this.table.bulkDelete(entries.splice(0, old).map(({ id }) => id));
    this.entries = entries;
  }

  private async list(): Promise<Entry[]> {
    const entries: Entry[] = [];
    // If one cannot be read, they all go: none is more than a copy.
    await this.table.each((row) => entries.push(entryOf(row))).catch(() => this.table.clear());
    return entries.sort((a, b) => a.serial - b.serial);
  }
}

const entryOf = ({ key, index, text, serial = 0 }: ExtractRow): Entry => ({
  id: [key, index],
  characters: text.length + ROW_CHARACTERS,
  serial,
});
