import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import type { Steps } from '../../../../shared/time-slice.ts';
import { PIECE_CHARS } from '../pieces.ts';
import { attributeAt, type HtmlAttributes, NO_ATTRIBUTES, type Tag, tagAt } from './elements.ts';

/** Gets balanced elements and whole runs of decoded text. `State` is whatever it keeps for an open element. */
export interface Visitor<State> {
  open(tag: Tag, attributes: HtmlAttributes, parent: State): State;
  close(state: State, parent: State): void;
  text(text: string, state: State): void;
}

interface OpenElement<State> {
  state: State;
  /** The positions of the open elements of this name. */
  namesakes: number[];
  /** The positions of the nearest table or cell, and of the nearest block, at or around this element. */
  scope: number;
  block: number;
}

/**
 * Closes elements where a browser would. htmlparser2's own Parser shifts and searches its whole stack for
 * each tag, which takes quadratic time on deep markup; here every step takes constant time.
 */
class Walker<State> implements TokenizerCallbacks {
  private readonly stack: OpenElement<State>[] = [];
  private readonly positions = new Map<string, number[]>();
  private run = '';
  private tag = tagAt('html', 0, 4);
  private attributes = NO_ATTRIBUTES;
  private attribute: keyof HtmlAttributes | undefined;
  private value = '';

  constructor(
    private readonly html: string,
    private readonly visitor: Visitor<State>,
    private readonly root: State,
  ) {}

  ontext(start: number, end: number): void {
    this.run += this.html.slice(start, end);
  }

  ontextentity(codePoint: number): void {
    this.run += String.fromCodePoint(codePoint);
  }

  onopentagname(start: number, end: number): void {
    this.tag = tagAt(this.html, start, end);
    this.attributes = NO_ATTRIBUTES;
  }

  onattribname(start: number, end: number): void {
    this.attribute = attributeAt(this.html, start, end);
    this.value = '';
  }

  onattribdata(start: number, end: number): void {
    if (this.attribute) this.value += this.html.slice(start, end);
  }

  onattribentity(codePoint: number): void {
    if (this.attribute) this.value += String.fromCodePoint(codePoint);
  }

  onattribend(): void {
    if (!this.attribute) return;
    if (this.attributes === NO_ATTRIBUTES) this.attributes = { ...NO_ATTRIBUTES };
    this.attributes[this.attribute] ??= this.value;
  }

  onopentagend(): void {
    // A break opportunity lies inside a word or address, which must stay one run.
    if (this.tag.name !== 'wbr') this.open(this.tag, this.attributes);
  }

  onselfclosingtag(): void {
    this.onopentagend();
    if (this.tag.isSkipped) this.closeFrom(this.stack.length - 1);
  }

  onclosetag(start: number, end: number): void {
    const tag = tagAt(this.html, start, end);
    const { name } = tag;
    if (name === 'br') return this.open(tag, NO_ATTRIBUTES);
    if (name === 'body' || name === 'html') return;
    const position = this.positionOf(name);
    const top = this.stack.at(-1);
    if (!top || position < 0) return;
    if (position < (tag.isTablePart ? this.positionOf('table') : top.scope)) return;
    const element = this.stack[position];
    // `<b><p>one</b> two</p>`: the end of an element that changed nothing does not end the block in it.
    if (position < top.block && element?.state === this.stateAt(position - 1)) element.namesakes.pop();
    else this.closeFrom(position);
  }

  onend(): void {
    this.closeFrom(0);
  }

  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}

  private stateAt(position: number): State {
    return (position >= 0 ? this.stack[position]?.state : undefined) ?? this.root;
  }

  private positionOf(name: string): number {
    return this.positions.get(name)?.at(-1) ?? -1;
  }

  private endRun(): void {
    if (this.run === '') return;
    this.visitor.text(this.run, this.stateAt(this.stack.length - 1));
    this.run = '';
  }

  private open(tag: Tag, attributes: HtmlAttributes): void {
    this.endRun();
    const { name, isBlock } = tag;
    if (isBlock || name === 'a') this.closeImplied(tag);
    const position = this.stack.length;
    const around = this.stack.at(-1);
    const parent = around?.state ?? this.root;
    const state = this.visitor.open(tag, attributes, parent);
    if (tag.isVoid) return this.visitor.close(state, parent);

    let namesakes = this.positions.get(name);
    if (!namesakes) this.positions.set(name, (namesakes = []));
    namesakes.push(position);
    const isScope = name === 'table' || name === 'td' || name === 'th';
    const scope = isScope ? position : (around?.scope ?? -1);
    this.stack.push({ state, namesakes, scope, block: isBlock ? position : (around?.block ?? -1) });
  }

  /** Ends the elements whose end tag may be left out before this one. */
  private closeImplied({ name, isTablePart }: Tag): void {
    if (isTablePart && name !== 'table') {
      const table = this.positionOf('table');
      this.closeInside('td', table);
      this.closeInside('th', table);
      if (name === 'td' || name === 'th') return;
      this.closeInside('tr', table);
      if (name !== 'tr') for (const group of ['thead', 'tbody', 'tfoot']) this.closeInside(group, table);
      return;
    }
    const scope = this.stack.at(-1)?.scope ?? -1;
    if (name === 'a' || name === 'option') return this.closeInside(name, scope);
    if (name === 'li') this.closeInside(name, Math.max(scope, this.positionOf('ul'), this.positionOf('ol')));
    if (name === 'dd' || name === 'dt') {
      const list = Math.max(scope, this.positionOf('dl'));
      this.closeInside('dd', list);
      this.closeInside('dt', list);
    }
    this.closeInside('p', scope);
  }

  private closeInside(name: string, boundary: number): void {
    const position = this.positionOf(name);
    if (position > boundary) this.closeFrom(position);
  }

  private closeFrom(position: number): void {
    this.endRun();
    while (this.stack.length > position) {
      const element = this.stack.pop();
      if (!element) return;
      if (element.namesakes.at(-1) === this.stack.length) element.namesakes.pop();
      this.visitor.close(element.state, this.stateAt(this.stack.length - 1));
    }
  }
}

export function* walk<State>(html: string, visitor: Visitor<State>, root: State): Steps<void> {
  const tokenizer = new Tokenizer({ recognizeSelfClosing: true }, new Walker(html, visitor, root));
  for (let start = 0; start < html.length; start += PIECE_CHARS) {
    tokenizer.write(html.slice(start, start + PIECE_CHARS));
    yield;
  }
  tokenizer.end();
}
