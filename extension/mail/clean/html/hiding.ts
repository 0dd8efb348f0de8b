import { type Attributes, BLOCKS, TABLE_PARTS } from './elements.ts';
import { Hiding, type Style } from './style.ts';

/** How an element's text is hidden, given its style and how its parent's is. */
export function hiding(name: string, attributes: Attributes, style: Style, inherited: number): number {
  let { hides, shows } = style;
  if (attributes.hidden !== undefined && !(shows & Hiding.display)) hides |= Hiding.display;
  if ((hides | inherited) === 0) return 0;
  // Tables and inline elements grow to hold their text, whatever size they are given.
  const isBox = /block$/.test(style.display ?? '') || (BLOCKS.has(name) && !TABLE_PARTS.has(name));
  if (!isBox) hides &= ~Hiding.clip;
  if (name === 'font' && attributes.size) shows |= Hiding.size;
  if (name === 'a' || attributes.color || TABLE_PARTS.has(name)) shows |= Hiding.ink;
  return (inherited & ~shows) | hides;
}
