import { dropInvisible, HAS_WORDS } from '../characters.ts';
import type { HtmlAttributes, Tag } from './elements.ts';
import { hiding } from './hiding.ts';
import { LinkWriter } from './link-writer.ts';
import type { Sheet } from './sheet.ts';
import { Hiding, NO_STYLE, parseStyle, type Style, UNDOABLE } from './style.ts';
import { TableLayout } from './table.ts';
import type { Visitor } from './walk.ts';
import { LineWriter } from './writer.ts';

/** What holds inside an element. One that changes nothing shares its parent's. */
export interface ElementContext {
  /** `Hiding` bits. */
  hidden: number;
  /** Takes the text of an element that is not part of the page. */
  sink: ((text: string) => void) | null;
  preformatted: boolean;
  struck: boolean;
  table: TableLayout | null;
  /** The number of a list's next item, or null for bullets. */
  list: { next: number | null } | null;
  /** What the element itself has left to do at its end. */
  onClose: (() => void) | null;
}

export const ROOT: ElementContext = {
  hidden: 0,
  sink: null,
  preformatted: false,
  struck: false,
  table: null,
  list: null,
  onClose: null,
};

const MAX_INDENT = 24;
const PICTOGRAPH = /\p{Extended_Pictographic}/u;
/** What is left of a preheader's filler once the invisible characters between its spaces are gone. */
const FILLER = /[\s\u2800]{3,}/g;

function isMarkupSpace(text: string): boolean {
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== 32 && code !== 10 && code !== 13 && code !== 9) return false;
  }
  return true;
}

const isTiny = (size: string | undefined): boolean => size !== undefined && /^[012](?:px)?$/.test(size);

/** Turns the elements of a mail into lines of text. */
export class Converter implements Visitor<ElementContext> {
  readonly writer = new LineWriter();
  hiddenText = false;
  /** Whether it has visible words beyond descriptions of pictures and targets of links. */
  hasWords = false;
  /** Whether a style sheet came after text that it may apply to. */
  hasLateRules = false;

  private readonly links = new LinkWriter(this.writer);
  private readonly styles = new Map<string, Style>();
  private lastRun = '';
  private isExponent = false;
  private readonly endBlock = (): void => this.writer.endBlock();
  private readonly endParagraph = (): void => this.writer.endBlock(true);

  constructor(
    private readonly sheet: Sheet,
    private readonly sheetIsComplete: boolean,
  ) {}

  open(tag: Tag, attributes: HtmlAttributes, parent: ElementContext): ElementContext {
    const { name } = tag;
    if (parent.sink) return parent;
    if (tag.isSkipped) {
      const isRules = name === 'style' && !this.sheetIsComplete;
      return { ...parent, onClose: null, sink: isRules ? (css) => this.addRules(css, attributes) : () => {} };
    }
    if (parent.hidden & ~UNDOABLE) return parent;

    const mayBeHidden = parent.hidden !== 0 || attributes.hidden !== undefined;
    const style = this.sheet.apply(name, attributes, this.ownStyle(attributes), mayBeHidden);
    const hidden = hiding(tag, attributes, style, parent.hidden);
    if (tag.isInert && style === NO_STYLE && hidden === parent.hidden) return parent;
    const { preformatted, struck, table, list } = parent;
    const context: ElementContext = { hidden, sink: null, preformatted, struck, table, list, onClose: null };
    if (hidden & ~UNDOABLE) return context;
    if (style.whiteSpace) context.preformatted = /^(?:pre|break-spaces)/.test(style.whiteSpace);

    if (tag.isBlock) this.openBlock(tag, attributes, style, context);
    else this.openInline(name, attributes, style, context);
    if (!context.struck && (style.struck || name === 's' || name === 'del' || name === 'strike')) {
      this.strike(context);
    }
    const changes =
      context.onClose || hidden !== parent.hidden || context.preformatted !== parent.preformatted;
    return changes ? context : parent;
  }

  close(context: ElementContext, parent: ElementContext): void {
    if (context !== parent) context.onClose?.();
  }

  text(source: string, context: ElementContext): void {
    if (context.sink) return context.sink(source);
    if (context.hidden) {
      if (source.trim() !== '') this.hiddenText = true;
      else if (!(context.hidden & ~UNDOABLE)) this.writer.separate();
      return;
    }
    if (!context.preformatted && isMarkupSpace(source)) return this.writer.separate();
    const visible = dropInvisible(source);
    this.hiddenText ||= visible.hiddenText;
    const hadFiller = source.length - visible.text.length >= 3 && !context.preformatted;
    const text = hadFiller ? visible.text.replace(FILLER, ' ') : visible.text;
    this.hasWords ||= HAS_WORDS.test(text);
    // Run together, 10² would read as 102.
    if (this.isExponent && /^[-−]?\d/.test(text)) this.writer.attach('^');
    this.isExponent = false;
    this.lastRun = text;
    this.links.sawText(text);
    if (context.preformatted) this.writer.preformatted(text.replace(/\r\n?|\f/g, '\n'));
    else this.writer.flow(text);
  }

  private addRules(css: string, { media }: HtmlAttributes): void {
    const before = this.sheet.size;
    this.sheet.add(css, media);
    this.hasLateRules ||= this.sheet.size > before && (this.hasWords || this.hiddenText);
  }

  private ownStyle({ style: declarations }: HtmlAttributes): Style {
    if (!declarations) return NO_STYLE;
    let style = this.styles.get(declarations);
    if (!style) this.styles.set(declarations, (style = parseStyle(declarations)));
    return style;
  }

  private openInline(name: string, attributes: HtmlAttributes, style: Style, context: ElementContext): void {
    const { writer } = this;
    if (style.display === 'block' && name !== 'img' && name !== 'br') {
      writer.endBlock();
      context.onClose = this.endBlock;
    } else if (style.display === 'inline-block') writer.separate();

    if (name === 'br') writer.lineBreak();
    else if (name === 'img') this.image(attributes, context);
    else if (name === 'a' && attributes.href) {
      this.links.open(attributes.href);
      before(context, () => this.links.close());
    } else if (name === 'sup' && /\d/.test(this.lastRun.slice(-1))) {
      this.isExponent = true;
      before(context, () => (this.isExponent = false));
    } else if (name === 'input' && /^(?:submit|button|text|)$/i.test(attributes.type ?? '')) {
      this.text(` ${attributes.value ?? ''} `, context);
    } else if (name === 'button' || name === 'label') writer.separate();
  }

  private openBlock(
    { name, isTablePart }: Tag,
    attributes: HtmlAttributes,
    style: Style,
    context: ElementContext,
  ): void {
    const { writer } = this;
    if (name === 'div' && style.display === 'inline') return;
    writer.endBlock();
    context.onClose = this.endBlock;
    if (isTablePart) return this.openTablePart(name, attributes, context);

    if (name === 'p') {
      // Word and Outlook write each line as a paragraph without margins.
      if (style.noMargin ?? /mso(?:normal|plaintext|listparagraph)/i.test(attributes.class ?? '')) return;
      writer.endBlock(true);
      context.onClose = this.endParagraph;
    } else if (name === 'hr') {
      writer.flow('---');
    } else if (name === 'pre' || name === 'textarea' || name === 'xmp') {
      context.preformatted = style.whiteSpace !== 'normal';
    } else if (name === 'blockquote') {
      // Without its bar, a block quote is how Gmail indents a person's own words.
      if (style.noBorder && attributes.type !== 'cite') return;
      writer.quote++;
      before(context, () => writer.quote--);
    } else if (name === 'ul' || name === 'ol') {
      const start = parseInt(attributes.start ?? '', 10);
      context.list = { next: name === 'ul' ? null : Number.isNaN(start) ? 1 : start };
    } else if (name === 'li') {
      this.openItem(attributes, context);
    } else if (name.length === 2 && name.startsWith('h')) {
      writer.endBlock(true);
      writer.marker = `${writer.marker || writer.indent}${'#'.repeat(Number(name[1]))} `;
      context.onClose = () => {
        writer.endBlock();
        writer.marker = '';
      };
    }
  }

  private openItem({ value }: HtmlAttributes, context: ElementContext): void {
    const { writer } = this;
    const { list } = context;
    const { indent } = writer;
    let bullet = '- ';
    if (list && list.next !== null) {
      const number = parseInt(value ?? '', 10) || list.next;
      bullet = `${number}. `;
      list.next = number + 1;
    }
    writer.marker = indent + bullet;
    if (indent.length < MAX_INDENT) writer.indent += '  ';
    context.onClose = () => {
      writer.endBlock();
      writer.indent = indent;
      writer.marker = '';
    };
  }

  private openTablePart(name: string, attributes: HtmlAttributes, context: ElementContext): void {
    const { writer } = this;
    if (name === 'table') {
      if (context.table) context.table.isLayout = true;
      const table = new TableLayout(writer.lines, attributes);
      context.table = table;
      writer.tableDepth++;
      context.onClose = () => {
        writer.endBlock();
        table.end();
        writer.tableDepth--;
      };
    } else if (name === 'td' || name === 'th') {
      writer.startCell();
      context.table?.startCell(name, attributes);
    } else {
      context.table?.endRow();
    }
  }

  private image({ alt = '', width, height }: HtmlAttributes, context: ElementContext): void {
    // A picture is seen whatever the size and colour of the text around it.
    if (context.hidden & Hiding.visibility || isTiny(width) || isTiny(height)) return;
    this.links.sawImage();
    const description = dropInvisible(alt).text.replace(/\s+/g, ' ').trim();
    if (description === '' || /^(?:data:|spacer$)/i.test(description)) return;
    const text = HAS_WORDS.test(description)
      ? ` ![${description}] `
      : PICTOGRAPH.test(description)
        ? description
        : '';
    this.links.sawText(text);
    this.writer.flow(text);
  }

  private strike(context: ElementContext): void {
    context.struck = true;
    this.writer.openMark('~~');
    before(context, () => this.writer.closeMark('~~'));
  }
}

/** Adds a step ahead of what the element already does at its end. */
function before(context: ElementContext, step: () => void): void {
  const rest = context.onClose;
  context.onClose = () => {
    step();
    rest?.();
  };
}
