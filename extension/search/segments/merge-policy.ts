import type { Segment } from './segment.ts';
import type { IndexShape } from './shape.ts';

export interface MergeOptions {
  /** Rewrite every segment that holds a removed document. */
  purge?: boolean;
  /** Nothing else waits, so merge further for the sake of searches. */
  idle?: boolean;
}

const liveShare = ({ keys, removedCount }: Segment): number => 1 - removedCount / keys.length;
const liveBytes = (segment: Segment): number => segment.bytes * liveShare(segment);

/** The segments to rewrite as one; none when the index is in good shape. */
export function chooseMerge(
  segments: readonly Segment[],
  options: MergeOptions,
  shape: IndexShape,
): Segment[] {
  const rising = segments.toSorted((a, b) => liveBytes(a) - liveBytes(b));
  if (options.purge)
    return fitting(
      rising.filter(({ removedCount }) => removedCount > 0),
      shape,
    );
  const growing = rising.filter((segment) => liveBytes(segment) <= shape.mergeBytes / 2);
  const chosen = options.idle ? similarRun(fitting(growing, shape), shape) : fullTier(growing, shape);
  if (chosen.length > 1) return chosen;
  // During a sync a segment's documents are often all replaced in turn, and then it goes for nothing.
  const wasteful = options.idle ? rising.find((segment) => liveShare(segment) < 0.8) : undefined;
  return wasteful ? [wasteful] : [];
}

/** As many of the first segments as one merge takes, and at least one. */
function fitting(rising: Segment[], shape: IndexShape): Segment[] {
  let bytes = 0;
  return rising.filter((segment, i) => (bytes += liveBytes(segment)) <= shape.mergeBytes || i === 0);
}

/** Tiers grow by the merge factor, so a document is rewritten only a few times. */
function fullTier(rising: Segment[], shape: IndexShape): Segment[] {
  const tierOf = (segment: Segment): number =>
    Math.floor(Math.log(Math.max(1, liveBytes(segment) / shape.floorBytes)) / Math.log(shape.mergeFactor));
  for (const tier of new Set(rising.map(tierOf))) {
    const members = rising.filter((segment) => tierOf(segment) === tier);
    const chosen = fitting(members, shape);
    if (members.length >= shape.mergeFactor || chosen.length < members.length) return chosen;
  }
  return [];
}

/** The longest run whose largest is near the rest in size: one new message never rewrites a large segment. */
function similarRun(rising: Segment[], shape: IndexShape): Segment[] {
  let smaller = 0;
  let length = 0;
  for (const [i, segment] of rising.entries()) {
    if (liveBytes(segment) <= Math.max(shape.floorBytes, smaller * shape.mergeFactor)) length = i + 1;
    smaller += liveBytes(segment);
  }
  return rising.slice(0, length);
}
