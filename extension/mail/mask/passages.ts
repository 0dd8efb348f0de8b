/** How far from a cue a code can stand. */
const PASSAGE_REACH = 500;

type Passage = [start: number, end: number];

/** Copying a long pattern takes as long as searching a short mail with it, so each is copied once. */
const searchers = new Map<RegExp, RegExp>();

/** The stretches of text within reach of a pattern's matches, in order and merged. */
export function rangesNear(text: string, pattern: RegExp): Passage[] {
  let searcher = searchers.get(pattern);
  if (!searcher) searchers.set(pattern, (searcher = new RegExp(pattern, 'gi')));
  const ranges: Passage[] = [];
  for (let match; (match = searcher.exec(text));) {
    const { 0: cue, index } = match;
    const start = Math.max(0, index - PASSAGE_REACH);
    const end = index + cue.length + PASSAGE_REACH;
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}

/** The same stretches in order, and merged. */
export function united(passages: Passage[]): Passage[] {
  const ranges: Passage[] = [];
  for (const [start, end] of passages.toSorted(([a], [b]) => a - b)) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}

/** A quote is read as it was written, without the marks before its lines. */
export const unquoted = (text: string): string =>
  text.includes('\n>') ? text.replace(/\n(?:> ?)+/g, '\n') : text;

/** The first white space from `place` on, so that a passage does not end inside a word or link. */
export function nextBreak(text: string, place: number): number {
  const space = /[\s。，]|$/g;
  space.lastIndex = place;
  return space.exec(text)?.index ?? text.length;
}

/** Tells whether a cue is near a place, for places that are asked in rising order. The text is searched once. */
export function nearness(text: string, pattern: RegExp): (place: number) => boolean {
  let ranges: Passage[] | undefined;
  let next = 0;
  return (place) => {
    ranges ??= rangesNear(text, pattern);
    while ((ranges[next]?.[1] ?? Infinity) < place) next++;
    return (ranges[next]?.[0] ?? Infinity) <= place;
  };
}
