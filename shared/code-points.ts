const HIGH_SURROGATE = /[\ud800-\udbff]/;

/** Where a text stands after `count` code points from `index`, and how many there were. */
export function advance(text: string, index: number, count: number): { index: number; passed: number } {
  let passed = 0;
  for (; index < text.length && passed < count; passed++)
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return { index, passed };
}

export function countCodePoints(text: string): number {
  return HIGH_SURROGATE.test(text) ? advance(text, 0, Infinity).passed : text.length;
}
