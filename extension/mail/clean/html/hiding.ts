import type { HtmlAttributes, Tag } from './elements.ts';
import { Hiding, type Style } from './style.ts';

/** How an element's text is hidden, given its style and how its parent's is. */
export function hiding(
  { name, isBlock, isTablePart }: Tag,
  attributes: HtmlAttributes,
  style: Style,
  inherited: number,
): number {
  let { hides, shows } = style;
  if (attributes.hidden !== undefined && !(shows & Hiding.display)) hides |= Hiding.display;
  if ((hides | inherited) === 0) return 0;
  // Tables and inline elements grow to hold their text, whatever size they are given.
  const isBox = /block$/.test(style.display ?? '') || (isBlock && !isTablePart);
  if (!isBox) hides &= ~Hiding.clip;
  if (name === 'font' && attributes.size) shows |= Hiding.size;
  if (name === 'a' || attributes.color || isTablePart) shows |= Hiding.ink;
  return (inherited & ~shows) | hides;
}
