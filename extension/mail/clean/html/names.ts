const CASE_BIT = 0x20;

function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (hash * 31 + (text.charCodeAt(at) | CASE_BIT)) & 0xffffff;
  return hash;
}

/**
 * Finds which of some lower-case names stands at a place in the markup, in any letter case. Cutting each
 * name out and lowering its case took longer than all the tokenizing.
 */
export function nameFinder<Value>(
  values: ReadonlyMap<string, Value>,
): (html: string, start: number, end: number) => Value | undefined {
  const byHash = new Map<number, { name: string; value: Value }[]>();
  for (const [name, value] of values) {
    const hash = hashOf(name, 0, name.length);
    byHash.set(hash, [...(byHash.get(hash) ?? []), { name, value }]);
  }
  return (html, start, end) => {
    const candidates = byHash.get(hashOf(html, start, end));
    if (!candidates) return undefined;
    for (const { name, value } of candidates) if (standsAt(name, html, start, end)) return value;
    return undefined;
  };
}

function standsAt(name: string, html: string, start: number, end: number): boolean {
  if (name.length !== end - start) return false;
  for (let at = start; at < end; at++) {
    if ((html.charCodeAt(at) | CASE_BIT) !== name.charCodeAt(at - start)) return false;
  }
  return true;
}
