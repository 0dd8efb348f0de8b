/** How far from a cue a code can stand. */
const PASSAGE_REACH = 500;

type Range = [start: number, end: number];

/** The stretches of text within reach of a pattern's matches, in order and merged. */
export function rangesNear(text: string, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  for (const { 0: cue, index } of text.matchAll(new RegExp(pattern, 'gi'))) {
    const start = Math.max(0, index - PASSAGE_REACH);
    const end = index + cue.length + PASSAGE_REACH;
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}

/** Tells whether a cue is near a place, for places that are asked in rising order. The text is searched once. */
export function nearness(text: string, pattern: RegExp): (place: number) => boolean {
  let ranges: Range[] | undefined;
  let next = 0;
  return (place) => {
    ranges ??= rangesNear(text, pattern);
    while ((ranges[next]?.[1] ?? Infinity) < place) next++;
    return (ranges[next]?.[0] ?? Infinity) <= place;
  };
}
