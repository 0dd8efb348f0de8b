import type { FileText } from '../extraction.ts';
import { Flow } from './flow.ts';
import { Numbering } from './numbering.ts';
import { targetsById, targetsOf, type XmlAttributes, type OfficePackage } from './package.ts';

/** What a paragraph, or the style that it names, says about its place in the outline and in a list. */
interface Outline {
  heading?: number;
  listId?: string;
  listDepth?: number;
}

interface Shared {
  styles: Map<string | undefined, Outline>;
  numbering: Numbering;
  omissions: Set<string>;
}

const SECTIONS = Object.entries({
  header: 'Header',
  footer: 'Footer',
  footnotes: 'Footnotes',
  endnotes: 'Endnotes',
  comments: 'Comments',
});
const NOTE_MARKS = new Map(Object.entries({ footnote: '^', endnote: '^e', comment: 'comment ' }));

function noteOutline(outline: Outline, name: string, value = ''): void {
  if (name === 'numId') outline.listId = value;
  else if (name === 'ilvl') outline.listDepth = Number(value);
  else if (name === 'outlineLvl' && /^[0-8]$/.test(value)) outline.heading = Number(value) + 1;
}

async function loadStyles(office: OfficePackage, part: string, styles: Shared['styles']): Promise<void> {
  let style: Outline = {};
  await office.visit(part, {
    open(name, { val, styleId }) {
      if (name === 'style') styles.set(styleId, (style = {}));
      else if (name === 'name' && /^heading [1-9]$/i.test(val ?? '')) style.heading = Number(val?.at(-1));
      else noteOutline(style, name, val);
    },
  });
}

class WordFlow extends Flow {
  private outline: Outline = {};
  private link: string | undefined;
  private noteLabel = '';

  constructor(
    private readonly shared: Shared,
    private readonly targets: Map<string | undefined, string>,
  ) {
    super();
  }

  protected override opened(name: string, attributes: XmlAttributes, path: readonly string[]): void {
    const { val, id, author, type } = attributes;
    if (name === 'pPr') this.outline = {};
    else if (name === 'pStyle') this.outline = { ...this.shared.styles.get(val) };
    else if (name === 'delText') this.shared.omissions.add('tracked_deletions');
    else if (name === 'p' && this.noteLabel) {
      this.write(this.noteLabel);
      this.noteLabel = '';
    } else if (name === 'vanish' && path.at(-2) === 'r' && !/^(?:0|false|off)$/.test(val ?? '')) {
      this.shared.omissions.add('hidden_text');
      this.skip(path.length - 2);
    } else if (name === 'hyperlink') {
      this.link = this.targets.get(attributes['r:id']);
      if (this.link) this.write('[');
    } else if (NOTE_MARKS.has(name)) {
      // The rule above the notes is stored as a note with a type.
      if (type && type !== 'normal') this.skip(path.length);
      else this.noteLabel = `[${NOTE_MARKS.get(name)}${id}]${author ? ` ${author}` : ''}: `;
    } else if (/^(?:footnote|endnote|comment)Reference$/.test(name)) {
      this.write(`[${NOTE_MARKS.get(name.replace('Reference', ''))}${id}]`);
    } else noteOutline(this.outline, name, val);
  }

  protected override closed(name: string): void {
    if (name === 'hyperlink' && this.link) this.write(`](${this.link})`);
    if (name !== 'pPr') return;
    const { heading, listId, listDepth = 0 } = this.outline;
    this.prefix((heading ? `\n${'#'.repeat(heading)} ` : '') + this.shared.numbering.next(listId, listDepth));
  }
}

/** The body, then headers, footers, notes and comments, each under its name. */
export async function readDocument(office: OfficePackage, main: string): Promise<FileText> {
  const related = await office.relationships(main);
  const shared: Shared = { styles: new Map(), numbering: new Numbering(), omissions: new Set() };
  for (const part of targetsOf(related, 'styles')) await loadStyles(office, part, shared.styles);
  for (const part of targetsOf(related, 'numbering')) await shared.numbering.load(office, part);

  async function textOf(part: string): Promise<string> {
    const flow = new WordFlow(shared, targetsById(await office.relationships(part)));
    await office.visit(part, flow);
    return flow.result;
  }

  const blocks = new Set([await textOf(main)]);
  for (const [type, title] of SECTIONS) {
    for (const part of targetsOf(related, type)) {
      const text = await textOf(part);
      if (text !== '') blocks.add(`--- ${title} ---\n${text}`);
    }
  }
  return { text: [...blocks].join('\n\n').trim(), omissions: [...shared.omissions] };
}
